/** All that decides where an app keeps its files. */
export interface Machine {
  /** As Node names it: `linux`, `darwin` or `win32`. */
  platform: string;
  home: string;
  workingFolder: string;
  environment: Readonly<Record<string, string | undefined>>;
  /** The text of a settings file, which is empty if there is none. */
  read(path: string): string;
}

/** One file that all of an app's runs share. */
export interface FilePlace {
  app: string;
  file: string;
  /** The folder of the project that it belongs to. */
  project?: string;
}

/** A folder with a file for each conversation. */
export interface FolderPlace {
  app: string;
  folder: string;
  /** How many folders down the files may lie. */
  depth: number;
  /** Matches the names of transcripts, and of nothing else that is kept there. */
  names: RegExp;
}

export type Place = FilePlace | FolderPlace;

export function pathOn({ platform }: Machine, base: string, ...names: string[]): string {
  return [base.replace(/[\\/]+$/, ""), ...names].join(platform === "win32" ? "\\" : "/");
}

export function inHome(machine: Machine, ...names: string[]): string {
  return pathOn(machine, machine.home, ...names);
}

/** For a path that a user wrote, which no shell has seen. */
export function withHome({ home }: Machine, path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}

/** The paths that these variables name. An empty one counts as unset. */
export function namedBy(machine: Machine, ...variables: string[]): string[] {
  return variables.flatMap((variable) => machine.environment[variable] || []).map((path) => withHome(machine, path));
}
