import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Test processes may be ended without warning, so their scratch folders are all within one that is removed here. */
export default function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "turnscope-tests-"));
  process.env.TURNSCOPE_TEST_FOLDER = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
