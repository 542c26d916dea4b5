import { existsSync, readFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

/**
 * What the build leaves beside a bundle: V8's bytecode for the functions that a short run needs. The name says
 * where it can run, since a package travels to other machines and V8's own check of it is slight.
 */
export const COMPILED: string = `.${process.versions.v8}-${process.platform}-${process.arch}.compiled`;

/** The bundles that have been loaded, by path. */
export const scripts: Map<string, Script> = new Map();

/**
 * Loads a bundle and its chunks from their bytecode, which spares a short command a fifth of its time. Another version
 * of Node finds none, and compiles the source as usual.
 */
export function loadBundle(path: string): unknown {
  const load = createRequire(path);
  load.extensions[".cjs"] = (module, filename): void => {
    const folder = dirname(filename);
    if (folder !== dirname(path)) {
      load.extensions[".js"](module, filename);
      return;
    }
    const cachedData = existsSync(filename + COMPILED) ? readFileSync(filename + COMPILED) : undefined;
    const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });
    scripts.set(filename, script);
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, folder);
  };
  return load(path);
}
