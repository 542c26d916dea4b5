import { existsSync, readdirSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { CACHE, hasProgram, npm, ROOT, SetupError, setUp, TYPESCRIPT } from "./system.mjs";

/** Returns the folder that holds the program. */
function fromCondaForge(program, condaPackage, whyNeeded) {
  const prefix = join(CACHE, program);
  if (!existsSync(join(prefix, "bin", program))) {
    if (!hasProgram("micromamba")) throw new SetupError(whyNeeded);
    setUp(`fetching ${program}`, ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", condaPackage]);
  }
  return join(prefix, "bin");
}

/** Puts a Node that is new enough first on the PATH. */
export function ensureNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  const isNewEnough = major >= 24 || (major === 22 && minor >= 15);
  const folder = isNewEnough
    ? dirname(process.execPath)
    : fromCondaForge("node", "nodejs=24", `Node 22.15+ or 24+ is needed, and this is ${process.version}`);
  process.env.PATH = folder + delimiter + process.env.PATH;
}

/** What the benchmark measures against. */
export function ensurePeers() {
  for (const [program, condaPackage] of [
    ["lnav", "lnav"],
    ["duckdb", "duckdb-cli"],
  ])
    if (!hasProgram(program))
      process.env.PATH +=
        delimiter + fromCondaForge(program, condaPackage, `the benchmark needs ${program} on the PATH`);
}

function changedAt(path) {
  return statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

export function ensureDependencies() {
  if (changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json")) return;
  // When npm installs this project from git, it passes on its own --global, --prefix and --omit.
  npm("installing dependencies", ["ci", "--global=false", "--prefix=.", "--include=dev", "--ignore-scripts"]);
}

export function ensureBuild(isForced = false) {
  const sources = ["electron", "renderer", "shared", "scripts"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)),
  );
  // The demo is the last thing that a build writes.
  const isStale = [...sources, "package-lock.json"].some((path) => changedAt(path) > changedAt("dist/demo"));
  if (isForced || isStale) setUp("building", [...TYPESCRIPT, "scripts/build.ts"]);
  return 0;
}
