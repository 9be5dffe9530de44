import { defineConfig } from "vitest/config";
import { requireLoopbackOnly } from "./support/isolation.ts";

requireLoopbackOnly();

export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ["*.test.ts"],
    // These only end a test that hangs. No test measures time.
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    maxWorkers: 2,
  },
});
