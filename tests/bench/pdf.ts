// How soon a PDF's first page is on screen, and what going through it costs. Usage: tests/bench/run pdf [PAGES…]

import type { Browser } from "playwright-core";
import { goToPage, makePdf, pageDrawn } from "../support/pdf.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { heading, inBrowser, median, report } from "./support/measure.ts";
import { freshPage, painted, timeToPaint } from "./support/timing.ts";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [300, 2000];
const RUNS = 5;
/** About what a page with a figure weighs. */
const PAGE_BYTES = 50_000;

/** A new profile has nothing cached, so its first load also fetches and compiles pdf.js. */
async function measure(browser: Browser, sandbox: Sandbox, file: string, pageCount: number) {
  const page = await freshPage(browser, ".pdf-page canvas");
  // The page opens at once, so the daemon is still extracting the text, as it is when a person opens a PDF.
  const began = performance.now();
  const { hole_id } = await sandbox.api("POST", "/holes", { file_path: file });
  const link = await sandbox.link(hole_id);
  const made = performance.now() - began;
  const cold = await timeToPaint(page, link);
  await page.reload();
  const warm = await painted(page);
  await pageDrawn(page, 1);
  const start = performance.now();
  await goToPage(page.getByRole("main", { name: "Reader" }), Math.ceil(pageCount / 2));
  const jump = performance.now() - start;
  const pictures = await page.locator(".pdf-page canvas").count();
  await page.close();
  return { made, cold, warm, jump, pictures };
}

heading("PDFs");
await inBrowser(async (browser, sandbox) => {
  for (const pageCount of SIZES) {
    const pdf = makePdf(pageCount, PAGE_BYTES);
    const runs = [];
    for (let run = 0; run < RUNS; run++) {
      runs.push(await measure(browser, sandbox, sandbox.write(`${pageCount}-${run}.pdf`, pdf), pageCount));
    }
    const name = `${pageCount} pages, ${Math.round(pdf.length / 1e6)} MB`;
    const target = pageCount === 300 ? 1000 : undefined;
    report(`${name}: making the hole`, median(runs.map((run) => run.made)), "ms");
    report(`${name}: that and the first page, nothing cached`, median(runs.map((run) => run.made + run.cold)), "ms", { target });
    report(`${name}: first page, on reload`, median(runs.map((run) => run.warm)), "ms");
    report(`${name}: jump to the middle`, median(runs.map((run) => run.jump)), "ms");
    report(`${name}: pictures held`, Math.max(...runs.map((run) => run.pictures)), "");
  }
});
