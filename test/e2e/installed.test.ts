import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { note } from "../support/logs.ts";
import { connectMcp } from "../support/mcp.ts";
import { openFromOutside } from "../support/outside.ts";
import { copyOf, fixture, isolatedEnv, ROOT, scratchFile, scratchFolder } from "../support/scratch.ts";

const run = promisify(execFile);
const FAULTS = fixture("tallow/faults.log");
/** The Node that started npm may be an old one, which the set-up replaced. */
const NODES = [...new Set([process.execPath, process.env.npm_node_execpath ?? process.execPath])];
/** Each install from git installs the build's tools and builds, from the last commit. */
const WAYS = ["tarball -g", ...(process.env.TURNSCOPE_INSTALLS ? ["tarball", "git", "git -g"] : [])];

function tarball() {
  const folder = scratchFolder();
  const name = execFileSync("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: ROOT, encoding: "utf8" });
  return join(folder, name.trim());
}

/** Stands in for the site that Electron comes from, and has nothing. */
async function emptyMirror() {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { asked, ELECTRON_MIRROR: `http://127.0.0.1:${server.address().port}/` };
}

const cases = NODES.flatMap((node) =>
  WAYS.map((way) => ({ node, way, version: execFileSync(node, ["--version"], { encoding: "utf8" }).trim() })),
);

describe.runIf(process.platform === "linux").each(cases)(
  "installed as $way on Node $version",
  ({ node, way, version }) => {
    const prefix = scratchFolder();
    const isGlobal = way.endsWith("-g");
    const isOld = node !== process.execPath;
    const command = join(prefix, isGlobal ? "bin" : "node_modules/.bin", "turnscope");
    const PATH = dirname(node) + delimiter + process.env.PATH;
    const ELECTRON_OVERRIDE_DIST_PATH = dirname(createRequire(import.meta.url)("electron"));
    const withElectron = () => ({ ...isolatedEnv(), PATH, ELECTRON_OVERRIDE_DIST_PATH });
    const withoutElectron = () => ({ ...isolatedEnv(), PATH, ELECTRON_OVERRIDE_DIST_PATH: "" });

    beforeAll(async () => {
      writeFileSync(join(prefix, "package.json"), "{}");
      const source = way.startsWith("git") ? `git+${pathToFileURL(ROOT)}` : tarball();
      // A user has none of what npm tells the scripts of this checkout.
      const ours = /^npm_(?!config_(?:registry|userconfig|cache)$)/;
      const env = { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name))), PATH };
      const where = isGlobal ? ["--global", "--prefix", prefix] : [];
      await run("npm", ["install", ...where, "--prefer-offline", "--no-audit", source], { cwd: prefix, env });
      expect(existsSync(command)).toBe(true);
    }, 600_000);

    test("the commands read a database, export, and serve MCP", async () => {
      const env = isOld ? withElectron() : withoutElectron();
      const turnscope = async (...args: string[]) => (await run(command, args, { env })).stdout;
      expect(await turnscope("trace", copyOf("chatty/db/conversations.db"))).toContain("c42b7170");
      expect((await turnscope("export", FAULTS, "--as", "jsonl")).trim().split("\n")).toHaveLength(137);
      await expect(turnscope("summary", "absent.log")).rejects.toMatchObject({ code: 2 });
      const { raw } = await connectMcp([FAULTS], env, [command]);
      expect((await raw("list_sources")).text).toContain("faults.log");
    });

    test("a large log is cached, and is still read if npm left out the checksum's optional binary", async () => {
      const log = scratchFile();
      writeFileSync(log, note("hay ".repeat(220)).repeat(80_000));
      const summary = async () => {
        const env = isOld ? withElectron() : withoutElectron();
        const { records } = JSON.parse((await run(command, ["summary", log, "--json"], { env })).stdout);
        return { records, isCached: existsSync(join(env.TURNSCOPE_HOME, "indexes")) };
      };
      expect(await summary()).toEqual({ records: 80_000, isCached: true });
      for (const binary of globSync(join(prefix, "**/@node-rs/xxhash-*"))) rmSync(binary, { recursive: true });
      expect(await summary()).toEqual({ records: 80_000, isCached: false });
    });

    test("a file opens in the app", async () => {
      const { rowCount } = await openFromOutside(command, ["faults.log"], {
        env: withElectron(),
        cwd: dirname(FAULTS),
      });
      await expect.poll(rowCount).toBe(137);
    });

    test.runIf(isOld)("without Electron it says which Node it needs", () => {
      const env = { ...withoutElectron(), ELECTRON_OVERRIDE_DIST_PATH: scratchFolder() };
      expect(spawnSync(command, ["summary", FAULTS], { env, encoding: "utf8" })).toMatchObject({
        status: 2,
        stderr: `turnscope: Node 22.15+ or 24+ is needed, and this is ${version}\n`,
      });
    });

    // SQLite's binding needs Node-API 10, and the cache needs zstd. Early releases of 22 and 23 have neither.
    test.skipIf(isOld).each([
      ["22.14.0", 2],
      ["22.15.0", 0],
      ["23.5.0", 2],
      ["24.0.0", 0],
    ])("a Node that says it is %s exits with %i", (said, status) => {
      const pretence = scratchFile("version.cjs");
      writeFileSync(pretence, `Object.defineProperty(process.versions, "node", { value: "${said}" });`);
      const env = { ...withoutElectron(), ELECTRON_OVERRIDE_DIST_PATH: scratchFolder() };
      expect(spawnSync(node, ["--require", pretence, command, "summary", FAULTS], { env }).status).toBe(status);
    });

    test.skipIf(isOld)("only the window asks for Electron, and a browser stands in if that fails", async () => {
      const { asked, ELECTRON_MIRROR } = await emptyMirror();
      const env = { ...withoutElectron(), ELECTRON_MIRROR };
      await run(command, ["summary", FAULTS], { env });
      expect(asked).toEqual([]);

      const child = spawn(command, [FAULTS], { env });
      onTestFinished(() => void child.kill());
      const [address] = await once(child.stdout, "data");
      expect((await fetch(String(address))).status).toBe(200);
      expect(asked).toEqual([expect.stringMatching(/electron-v.*\.zip$/)]);
      expect(String(child.stderr.read())).toContain("Electron could not be downloaded, so the window is served");
    });
  },
);
