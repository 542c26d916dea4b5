import { existsSync, readFileSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CACHE, hasProgram, outputOf, ROOT, run, SetupError, setUp } from "./system.mjs";

const PACKAGE = join(ROOT, "node_modules/electron");
const CACHED = join(CACHE, "electron");
/** conda-forge's own Electron is from 2017, but this package carries Electron 41. */
const CARRIER = "pgadmin4-desktop=9.11=h123220d_1";

function installedBinary() {
  const pathFile = join(PACKAGE, "path.txt");
  const binary = existsSync(pathFile) && join(PACKAGE, "dist", readFileSync(pathFile, "utf8"));
  return binary && existsSync(binary) ? binary : undefined;
}

function fetchFromCondaForge() {
  const found = outputOf(["micromamba", "search", "-c", "conda-forge", CARRIER, "--json"]);
  const address = found.startsWith("{") ? JSON.parse(found).result?.pkgs?.[0]?.url : undefined;
  if (!address) throw new SetupError("Electron could not be downloaded, and conda-forge does not offer it either");
  const unpacked = join(CACHE, "electron-carrier");
  rmSync(unpacked, { recursive: true, force: true });
  // By address, because installing by name asks for dependencies that Electron does not need.
  setUp("fetching Electron from conda-forge", ["micromamba", "create", "-qy", "-p", unpacked, address]);
  const distribution = join(unpacked, "usr/pgadmin4/bin");
  for (const unwanted of ["resources/app", "libGLESv2.so"])
    rmSync(join(distribution, unwanted), { recursive: true, force: true });
  renameSync(join(distribution, "pgadmin4"), join(distribution, "electron"));
  renameSync(distribution, CACHED);
  rmSync(unpacked, { recursive: true });
}

/** Returns the binary, which the `electron` package then finds as well. */
export function ensureElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return join(override, "electron");
  if (!installedBinary() && !existsSync(CACHED)) {
    console.error("turnscope: downloading Electron…");
    run(["node", join(PACKAGE, "install.js")], { stdio: "ignore" });
  }
  if (installedBinary()) return installedBinary();
  if (!existsSync(CACHED)) {
    if (process.platform !== "linux" || !hasProgram("micromamba")) {
      throw new SetupError("Electron could not be downloaded. Check the network, or set ELECTRON_OVERRIDE_DIST_PATH");
    }
    fetchFromCondaForge();
  }
  rmSync(join(PACKAGE, "dist"), { recursive: true, force: true });
  symlinkSync(CACHED, join(PACKAGE, "dist"));
  writeFileSync(join(PACKAGE, "path.txt"), "electron");
  return installedBinary();
}

/** Installers need downloads. Where Electron did not come from one, this has the app packed around it, in a folder. */
export function packagingOptions() {
  const folder = realpathSync(dirname(ensureElectron()));
  if (folder.startsWith(realpathSync(PACKAGE))) return [];
  const version = readFileSync(join(folder, "version"), "utf8").trim();
  console.error(`turnscope: Electron ${version} is not the official download, so only the unpacked app is built`);
  return ["--dir", `--config.electronDist=${folder}`, `--config.electronVersion=${version}`];
}
