// How soon a large document can be read, and how it scrolls. Usage: tests/bench/run documents [MEGABYTES…]

import type { Browser } from "playwright-core";
import { drawn, fence } from "../support/document.ts";
import { heading, inBrowser, median, percentile, report } from "./support/measure.ts";
import { freshPage, timeToPaint } from "./support/timing.ts";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [0.002, 1, 10];
const SENTENCE = "A filter answers **in one direction** only, so a `miss` is certain and a [hit](https://example.invalid) is likely. ";

function fill(bytes: number, part: (index: number) => string): string {
  const parts: string[] = [];
  for (let size = 0; size < bytes; size += parts.at(-1)!.length) parts.push(part(parts.length));
  return parts.join("");
}

const SHAPES = {
  prose: (bytes: number) =>
    fill(bytes, (index) => `## Part ${index}\n\n${SENTENCE.repeat(4)}\n\nSo $p_{${index}} = e^{-kn/m}$.\n\n- one\n- two\n\n${fence("js", `probe(${index});`)}\n\n${SENTENCE.repeat(6)}\n\n`),
  "one table": (bytes: number) => `| Id | Name | Size |\n|---|---|--:|\n${fill(bytes, (index) => `| ${index} | The filter numbered ${index} | ${index * 7} |\n`)}`,
  "one fence": (bytes: number) => fence("js", fill(bytes, (index) => `const filter${index} = probe("key", ${index}); // may be wrong\n`)),
};

/** Runs in the page: a jump to the middle, then 120 frames of fast scrolling. */
const SCROLL = `(async () => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => done(performance.now())));
  const scroller = document.querySelector(".doc").closest(".card-scroll, .reader");
  const { left, top, width } = scroller.getBoundingClientRect();
  const start = await frame();
  scroller.scrollTop = scroller.scrollHeight / 2;
  do await frame(); while (!document.elementFromPoint(left + width / 2, top + 200).closest(".doc-section").firstChild);
  let last = await frame();
  const jump = last - start;
  const frames = [];
  while (frames.length < 120) {
    scroller.scrollTop += 120;
    const now = await frame();
    frames.push(now - last);
    last = now;
  }
  return { jump, frames };
})()`;

async function measure(browser: Browser, link: string) {
  const page = await freshPage(browser, ".doc-section > *");
  const readable = await timeToPaint(page, link);
  await drawn(page.locator(".doc").first());
  const scrolled = await page.evaluate<{ jump: number; frames: number[] }>(SCROLL);
  await page.close();
  return { readable, ...scrolled };
}

heading("Long documents");
await inBrowser(async (browser, sandbox) => {
  for (const megabytes of SIZES) {
    for (const [shape, make] of Object.entries(SHAPES)) {
      // The smallest size is there to show what the page costs with no document to speak of.
      if (megabytes < 1 && shape !== "prose") continue;
      const runs = [];
      while (runs.length < (megabytes > 1 ? 3 : 5)) {
        const { hole_id } = await sandbox.hole(make(megabytes * 1_000_000), shape);
        runs.push(await measure(browser, await sandbox.link(hole_id)));
      }
      const frames = runs.flatMap((run) => run.frames);
      const [name, goals] = [`${megabytes} MB, ${shape}`, megabytes === 1 ? { target: 600, node: 5500 } : {}];
      report(`${name}: readable`, median(runs.map((run) => run.readable)), "ms", goals);
      report(`${name}: jump to the middle`, median(runs.map((run) => run.jump)), "ms");
      report(`${name}: scrolling frame`, median(frames), "ms");
      report("  its 99th percentile", percentile(frames, 0.99), "ms");
    }
  }
});
