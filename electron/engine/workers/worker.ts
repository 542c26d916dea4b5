import { join } from "node:path";
import { loadBundle } from "./compiled.ts";

loadBundle(join(import.meta.dirname, "jobs.cjs"));
