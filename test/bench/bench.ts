// npm run bench [-- PART…]. It fails if a figure misses what it must reach.
import { cpus } from "node:os";
import { hasGenerator, REFERENCE } from "../support/generator.ts";

if (!hasGenerator) {
  console.error(`The benchmark needs tools/make-log.mjs in ${REFERENCE}. Set TURNSCOPE_REFERENCE if it is elsewhere.`);
  process.exit(2);
}

const PARTS = ["opening", "timing", "scaling", "diagnosing", "searching", "window", "following", "features"];
const asked = process.argv.slice(2);
console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.versions.node}`);
for (const part of PARTS.filter((name) => asked.length === 0 || asked.includes(name)))
  await (await import(`./${part}.ts`))[part]();
