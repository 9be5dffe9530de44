// PDFs of any length, and ways to use one in the page.

import type { Locator, Page } from "playwright-core";
import { card, settled } from "./canvas.ts";
import type { Sandbox } from "./sandbox.ts";

const LINE = "The basin answers the Moon late, and the wind piles water against the coast.";

/** Numbers the objects from 1, which must be the catalogue, and indexes them. */
function pdfFile(objects: string[]) {
  let file = "%PDF-1.4\n";
  const offsets = objects.map((object, index) => {
    const entry = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const size = objects.length + 1;
  return Buffer.from(`${file}xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`);
}

const stream = (content: string) => `<< /Length ${content.length} >>\nstream\n${content}\nendstream`;
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

/** Pages of 100 points square, which are quick to draw. Each says "Page N", followed by `filler` lines. */
export function tinyPdf(pageCount: number, filler = 0) {
  return pdfFile([
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pageCount} /Kids [${upTo(pageCount).map((number) => `${2 + 2 * number} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ...upTo(pageCount).flatMap((number) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 100 100] /Resources << /Font << /F 3 0 R >> >> /Contents ${3 + 2 * number} 0 R >>`,
      stream(`BT /F 4 Tf 5 TL 5 90 Td (Page ${number}) Tj ${"(The tide comes in and the tide goes out again.)' ".repeat(filler)}ET`),
    ]),
  ]);
}

/** Each page has a heading, forty lines, a link to the last and `padding` blank bytes. Every tenth is in the outline. */
export function makePdf(pageCount: number, padding = 0) {
  const numbers = upTo(pageCount);
  const chapters = numbers.filter((number) => number % 10 === 1);
  const page = (number: number) => `${4 + number} 0 R`;
  const content = (number: number) => `${4 + pageCount + number} 0 R`;
  const chapter = (index: number) => `${5 + 2 * pageCount + index} 0 R`;
  const link = `<< /Subtype /Link /Rect [72 60 200 75] /Border [0 0 0] /Dest [${page(pageCount)} /Fit] >>`;
  return pdfFile([
    "<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R >>",
    `<< /Type /Pages /Count ${pageCount} /Kids [${numbers.map(page).join(" ")}] >>`,
    `<< /First ${chapter(0)} /Last ${chapter(chapters.length - 1)} >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >>",
    ...numbers.map((number) => `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 4 0 R >> >> /Contents ${content(number)} /Annots [${link}] >>`),
    ...numbers.map((number) => {
      const lines = upTo(40).map((line) => `(Line ${line} of sheet ${number}. ${LINE}) '`);
      return stream(`BT /F 22 Tf 72 720 Td (Harbour ${number} at dawn) Tj /F 11 Tf 15 TL 0 -15 Td ${lines.join(" ")} ET${" ".repeat(padding)}`);
    }),
    ...chapters.map((number, index) => {
      const next = index + 1 < chapters.length ? `/Next ${chapter(index + 1)}` : "";
      return `<< /Title (Chapter ${index + 1}) /Parent 3 0 R /Dest [${page(number)} /XYZ 0 792 0] ${next} >>`;
    }),
  ]);
}

export const pdfPage = (within: Page | Locator, number: number) => within.locator(`.pdf-page[data-page="${number}"]`);

/** Resolves once a page has its picture and its text. */
export async function pageDrawn(within: Page | Locator, number: number) {
  await pdfPage(within, number).locator("canvas").waitFor();
  await pdfPage(within, number).locator(".pdf-text").waitFor();
}

/** Makes a hole from a PDF, given as a path or as bytes, and shows its first page. */
export async function openPdf(sandbox: Sandbox, page: Page, pdf: string | Buffer) {
  const hole = await sandbox.api("POST", "/holes", { file_path: typeof pdf === "string" ? pdf : sandbox.write("tides.pdf", pdf) });
  await page.goto(await sandbox.link(hole.hole_id));
  const root = card(page, hole.root_id);
  await pageDrawn(root, 1);
  return { id: hole.hole_id as string, rootId: hole.root_id as string, root };
}

export async function openPdfOnCanvas(sandbox: Sandbox, page: Page, pdf: string | Buffer) {
  const opened = await openPdf(sandbox, page, pdf);
  await page.keyboard.press("r");
  await pageDrawn(page.getByRole("main", { name: "Canvas" }), 1);
  await settled(page);
  return opened;
}

export async function goToPage(root: Locator, number: number) {
  const field = root.getByRole("textbox", { name: "Page", exact: true });
  await field.fill(String(number));
  await field.press("Enter");
  await pageDrawn(root, number);
}
