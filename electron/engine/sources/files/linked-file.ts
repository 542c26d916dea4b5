import { lstatSync, readdirSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { LinkedFile } from "../../../../shared/formats/format.ts";
import { ifReadable } from "../bytes.ts";

const LEVELS_ABOVE_SOURCE = 2;
const MAX_NEIGHBOURS = 200;

/**
 * Finds a file that a record names. The record is untrusted, so the format vouches for the name, and only a plain file
 * of exactly that name is ever opened. A path from another machine is looked for around the source instead.
 */
export function findLinkedFile(
  { name, subfolder, folders, isBeside }: LinkedFile,
  sourcePath: string,
): string | undefined {
  const near = [dirname(sourcePath)];
  while (near.length <= LEVELS_ABOVE_SOURCE) near.push(dirname(near[near.length - 1]));
  const neighbours = near
    .slice(0, 2)
    .flatMap((folder) =>
      (ifReadable(() => readdirSync(folder)) ?? []).slice(0, MAX_NEIGHBOURS).map((entry) => join(folder, entry)),
    );
  // Even looking at a path on another computer would be a use of the network.
  const recorded = folders.filter((folder) => isAbsolute(folder) && !/^[\\/]{2}/.test(folder));
  const candidates = [
    ...[...recorded, ...near, ...neighbours, process.cwd()].map((folder) => join(folder, subfolder, name)),
    join(near[0], name),
  ];
  return candidates.slice(isBeside ? -1 : 0).find((path) => ifReadable(() => lstatSync(path).isFile()));
}
