// To install from git, npm first runs `npm install` in a temporary clone. With --global that inherits the option, and
// puts a link to the clone where the package belongs. The clone is then deleted, and npm reports success.
import { existsSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { npm, ROOT } from "./system.mjs";

const { npm_config_global_prefix: prefix = "", _PACOTE_NO_PREPARE_: innerInstall } = process.env;
const INSTALLED = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/turnscope");

function isLinkedByMistake() {
  return basename(ROOT).startsWith("git-clone") && existsSync(INSTALLED) && realpathSync(INSTALLED) === ROOT;
}

/** Puts a copy in the place of that link, once the install that made it is over. */
export function mendGlobalInstall() {
  if (innerInstall || !isLinkedByMistake()) return;
  rmSync(INSTALLED);
  npm("installing", ["install", "--global", "--install-links", "--ignore-scripts", "."]);
}
