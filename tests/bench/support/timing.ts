// How soon a page shows something.

import type { Browser, Page } from "playwright-core";

const QUIET_MS = 250;
/** Of CPU, in that time. It is counted in steps of 10 ms. */
const QUIET_SECONDS = 0.015;

/** Runs in the page: the time at the end of the first frame that has the element. */
const watchFor = (selector: string) => `window.painted = new Promise((done) => new MutationObserver((_, observer) => {
  if (!document.querySelector(${JSON.stringify(selector)})) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => done(performance.now())));
}).observe(document, { childList: true, subtree: true }))`;

async function untilIdle(browser: Browser) {
  const session = await browser.newBrowserCDPSession();
  const used = async () => (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  for (let [before, now] = [-Infinity, await used()]; Math.abs(now - before) > QUIET_SECONDS; [before, now] = [now, await used()]) {
    await new Promise((done) => setTimeout(done, QUIET_MS));
  }
  await session.detach();
}

/**
 * A blank page in a new profile, so nothing is cached. Chromium spends about a second of CPU on the toolbars of
 * a new profile's window, even headless, which a person's open browser has long done. That is waited out.
 */
export async function freshPage(browser: Browser, awaited: string) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.addInitScript(watchFor(awaited));
  await untilIdle(browser);
  return page;
}

/** Milliseconds from the last navigation until what `freshPage` awaits was painted. */
export const painted = (page: Page) => page.evaluate<number>("painted");

export async function timeToPaint(page: Page, link: string) {
  await page.goto(link, { waitUntil: "commit" });
  return painted(page);
}
