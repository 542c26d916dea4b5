// Stands behind the npm scripts and makes a fresh clone work. It has no dependencies, and runs on an old Node.
import { join } from "node:path";
import { hasDisplay, withDisplay } from "./bootstrap/display.mjs";
import { ensureElectron, packagingOptions } from "./bootstrap/electron.mjs";
import { mendGlobalInstall } from "./bootstrap/global-install.mjs";
import { ensureBuild, ensureDependencies, ensureNode, ensurePeers } from "./bootstrap/project.mjs";
import { ROOT, run, SetupError, TYPESCRIPT } from "./bootstrap/system.mjs";

const [task, ...args] = process.argv.slice(2);

function tool(path) {
  return ["node", join(ROOT, "node_modules", path)];
}

function withWindow(command, options) {
  return run(withDisplay(command, ensureElectron()), options);
}

function isGiven(option) {
  return args.some((argument) => argument.split("=")[0] === option);
}

function canHaveElectron() {
  try {
    return Boolean(ensureElectron());
  } catch (error) {
    if (error instanceof SetupError) return false;
    throw error;
  }
}

const TASKS = {
  build: () => ensureBuild(true),
  prepare() {
    ensureBuild();
    mendGlobalInstall();
    return 0;
  },
  start() {
    ensureBuild();
    const command = ["node", join(ROOT, "dist/node/turnscope.cjs"), ...args];
    // npm runs scripts in the project's folder, but the user's paths start from their own.
    const options = { cwd: process.env.INIT_CWD };
    // Only a debugger can see a window on a virtual display. Left alone, the command serves a browser.
    const wantsApp = (hasDisplay || isGiven("--remote-debugging-port")) && !isGiven("--browser") && !isGiven("--port");
    return wantsApp && canHaveElectron() ? withWindow(command, options) : run(command, options);
  },
  package() {
    ensureBuild();
    const command = [...tool("electron-builder/cli.js"), "--publish=never", ...packagingOptions(), ...args];
    return run(command, { env: { ...process.env, NO_UPDATE_NOTIFIER: "1" } });
  },
  test() {
    ensureBuild();
    return withWindow([...tool("vitest/vitest.mjs"), "run", ...args]);
  },
  bench() {
    ensureBuild();
    ensurePeers();
    return withWindow([...TYPESCRIPT, "test/bench/bench.ts", ...args]);
  },
  screenshots() {
    ensureBuild();
    return withWindow([...TYPESCRIPT, "test/screenshots.ts", ...args]);
  },
  check() {
    const typeChecks = [".", "electron", "renderer"].map((project) => [
      ...tool("typescript/bin/tsc"),
      "--project",
      project,
    ]);
    const commands = [[...tool("@biomejs/biome/bin/biome"), "ci", "--error-on-warnings"], ...typeChecks];
    return Math.max(...commands.map((command) => run(command)));
  },
};

try {
  ensureNode();
  ensureDependencies();
  process.exitCode = TASKS[task]();
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(`turnscope: ${error.message}`);
  process.exitCode = 2;
}
