// `test` with fixtures: a `sandbox` for each test, and for those that ask for it a `page` in a fresh
// browser profile. A file's tests share one Chromium.

import type { Browser, BrowserContext, Page } from "playwright-core";
import { test as base } from "vitest";
import { launchBrowser } from "./browser.ts";
import { Sandbox } from "./sandbox.ts";

export { expect } from "vitest";

interface Fixtures {
  sandbox: Sandbox;
  browser: Browser;
  profile: BrowserContext;
  page: Page;
}

/* oxlint-disable no-empty-pattern -- vitest reads a fixture's needs from this pattern */
export const test = base.extend<Fixtures>({
  sandbox: async ({}, use) => {
    const sandbox = new Sandbox();
    await use(sandbox);
    await sandbox.dispose();
  },
  browser: [
    async ({}, use) => {
      const browser = await launchBrowser();
      await use(browser);
      await browser.close();
    },
    { scope: "file" },
  ],
  profile: async ({ browser }, use) => {
    const profile = await browser.newContext({ viewport: { width: 1400, height: 900 } });
    profile.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 30_000));
    await use(profile);
    await profile.close();
  },
  page: async ({ profile }, use) => use(await profile.newPage()),
});
