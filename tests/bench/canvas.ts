// Load size, time until readable, and pan frames, with cards of 2 KB. Usage: tests/bench/run canvas [CARDS…]

import type { Browser, Page } from "playwright-core";
import type { Sandbox } from "../support/sandbox.ts";
import { seedHole } from "../support/seed.ts";
import { heading, inBrowser, median, percentile, report } from "./support/measure.ts";
import { freshPage, timeToPaint } from "./support/timing.ts";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000, 100_000];
const LOADS = 5;
const PAN_FRAMES = 240;
/** Storing the places of 100,000 cards may outlast Playwright's default. */
const LONGEST_WAIT_MS = 300_000;
const READABLE = { 1000: { target: 600, node: 18_800 }, 10_000: { target: 1500 } };

/** Turns the wheel once a frame, and resolves to the time between frames. */
const PAN = `(async () => {
  const surface = document.querySelector(".canvas-surface");
  const frames = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < ${PAN_FRAMES}; frame++) {
    const angle = (2 * Math.PI * frame) / ${PAN_FRAMES};
    surface.dispatchEvent(new WheelEvent("wheel", { deltaX: STEP * Math.cos(angle), deltaY: STEP * Math.sin(angle), bubbles: true, cancelable: true }));
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
})()`;

async function open(browser: Browser, sandbox: Sandbox, holeId: string) {
  const page = await freshPage(browser, ".card .doc p");
  page.setDefaultTimeout(LONGEST_WAIT_MS);
  return { page, readable: await timeToPaint(page, await sandbox.link(holeId)) };
}

async function kilobytesLoaded(page: Page) {
  await page.waitForLoadState("networkidle");
  const bytes = await page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + ((entry as PerformanceResourceTiming).transferSize ?? 0), 0),
  );
  return bytes / 1000;
}

async function pan(page: Page, cards: number, zoom: string, step: number) {
  await page.waitForTimeout(1000);
  const frames = (await page.evaluate(PAN.replaceAll("STEP", String(step)))) as number[];
  const [target, node] = [cards <= 10_000 ? 17 : undefined, cards === 1000 ? 51 : undefined];
  report(`${cards} cards: pan frame, ${zoom}`, median(frames), "ms", { target, node });
  report("  its 95th percentile", percentile(frames, 0.95), "ms");
}

async function measureSize(browser: Browser, sandbox: Sandbox) {
  const { page } = await open(browser, sandbox, await seedHole(sandbox, 1));
  report("First load of a plain hole", await kilobytesLoaded(page), "KB", { target: 200, node: 5834 });
  await page.reload();
  report("Reload", await kilobytesLoaded(page), "KB", { target: 20, node: 5834 });
  await page.close();
}

async function measureCards(browser: Browser, sandbox: Sandbox, cards: number) {
  const holeId = await seedHole(sandbox, cards);
  let { page, readable } = await open(browser, sandbox, holeId);
  report(`${cards} cards: readable, placing them all first`, readable, "ms");
  await page.waitForFunction(() =>
    performance.getEntriesByType("resource").some(({ name }) => name.endsWith("/layout")),
  );

  const times: number[] = [];
  while (times.length < LOADS) {
    await page.close();
    ({ page, readable } = await open(browser, sandbox, holeId));
    times.push(readable);
  }
  report(`${cards} cards: readable`, median(times), "ms", READABLE[cards]);

  await pan(page, cards, "close up", 20);
  for (const [presses, zoom] of [
    [3, "46%"],
    [4, "16%"],
    [3, "7%"],
  ] as const) {
    for (let press = 0; press < presses; press++) await page.keyboard.press("-");
    await pan(page, cards, `at ${zoom}`, 12);
  }
  await page.keyboard.press("f");
  await pan(page, cards, "all in view", 3);
  await page.close();
}

heading("The canvas");
await inBrowser(async (browser, sandbox) => {
  await measureSize(browser, sandbox);
  for (const cards of SIZES) await measureCards(browser, sandbox, cards);
});
