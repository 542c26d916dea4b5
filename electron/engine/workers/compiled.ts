import { existsSync, readFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

/** What the build leaves beside a bundle: V8's bytecode for the functions that a short run needs. */
export const COMPILED = ".compiled";

/**
 * Has the bundles in a folder loaded from their bytecode, which spares a short command a fifth of its time. Another
 * version of Node rejects it, and compiles the source as usual. Returns the scripts as they get loaded.
 */
export function loadFromBytecode(folder: string): Map<string, Script> {
  const scripts = new Map<string, Script>();
  const { extensions } = createRequire(import.meta.url);
  extensions[".cjs"] = (module, filename): void => {
    if (dirname(filename) !== folder) {
      extensions[".js"](module, filename);
      return;
    }
    const cachedData = existsSync(filename + COMPILED) ? readFileSync(filename + COMPILED) : undefined;
    const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });
    scripts.set(filename, script);
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, folder);
  };
  return scripts;
}
