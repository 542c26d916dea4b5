/** Whether a source is a server rather than a file. */
export function isUrl(path: string): boolean {
  return /^https?:\/\//i.test(path);
}

/** The last part of a path, on any platform. */
export function lastPartOf(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
