import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // `hosts/` installs real MCP hosts, so it has its own command.
    include: ["{browser,cli,daemon,documents,engines,fleet,frozen,install,mcp,research,responders,review}/**/*.test.ts"],
    // These only end a test that hangs. No test measures time.
    testTimeout: 120_000 * Number(process.env.FUZZ_TIMES ?? 1),
    hookTimeout: 120_000,
    expect: { poll: { timeout: Number(process.env.PATIENCE_MS ?? 30_000), interval: 25 } },
    maxWorkers: 2,
  },
});
