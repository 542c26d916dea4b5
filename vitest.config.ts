import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { BUILD_ID: '"test"' },
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    // Tests load SQLite to write databases before the engine can ask it for URI file names.
    env: { SQLITE_USE_URI: "1" },
    testTimeout: 90_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
