/** Whether a source is a server rather than a file. */
export function isUrl(path: string): boolean {
  return /^https?:\/\//i.test(path);
}
