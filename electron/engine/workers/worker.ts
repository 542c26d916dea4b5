import { loadFromBytecode } from "./compiled.ts";

loadFromBytecode(import.meta.dirname);
void import("./serve-jobs.ts");
