/** Whether a source is a server rather than a file. */
export function isUrl(path: string): boolean {
  return /^https?:\/\//i.test(path);
}

/** The last part of a path, on any platform. */
export function lastPartOf(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** The last part of a path, with as many folders as it takes to tell it from the others. */
export function shortNameOf(path: string, all: readonly string[]): string {
  const endOf = (one: string, count: number): string => one.split(/[\\/]/).filter(Boolean).slice(-count).join("/");
  const isShared = (count: number): boolean =>
    all.some((other) => other !== path && endOf(other, count) === endOf(path, count));
  let count = 1;
  while (isShared(count) && endOf(path, count + 1) !== endOf(path, count)) count++;
  return endOf(path, count) || path;
}

/** Files of one name go by as many of their folders as tell them apart. */
export function namedApart<Named extends { name: string; path: string | null }>(all: readonly Named[]): Named[] {
  return all.map((one) => {
    const namesakes = all.flatMap(({ name, path }) => (name === one.name && path && !isUrl(path) ? path : []));
    return one.path && namesakes.length > 1 ? { ...one, name: shortNameOf(one.path, namesakes) } : one;
  });
}
