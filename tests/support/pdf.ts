// A PDF of any length, and ways to use one in the page.

import type { Locator, Page } from "playwright-core";
import { card } from "./canvas.ts";
import type { Sandbox } from "./sandbox.ts";

const LINE = "The basin answers the Moon late, and the wind piles water against the coast.";

/** Each page has a heading, forty lines, a link to the last and `padding` blank bytes. Every tenth is in the outline. */
export function makePdf(pageCount: number, padding = 0): Buffer {
  const numbers = Array.from({ length: pageCount }, (_, index) => index + 1);
  const chapters = numbers.filter((number) => number % 10 === 1);
  const page = (number: number) => `${4 + number} 0 R`;
  const content = (number: number) => `${4 + pageCount + number} 0 R`;
  const chapter = (index: number) => `${5 + 2 * pageCount + index} 0 R`;
  const link = `<< /Subtype /Link /Rect [72 60 200 75] /Border [0 0 0] /Dest [${page(pageCount)} /Fit] >>`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R >>",
    `<< /Type /Pages /Count ${pageCount} /Kids [${numbers.map(page).join(" ")}] >>`,
    `<< /First ${chapter(0)} /Last ${chapter(chapters.length - 1)} >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >>",
    ...numbers.map((number) => `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 4 0 R >> >> /Contents ${content(number)} /Annots [${link}] >>`),
    ...numbers.map((number) => {
      const lines = Array.from({ length: 40 }, (_, index) => `(Line ${index + 1} of sheet ${number}. ${LINE}) '`);
      const stream = `BT /F 22 Tf 72 720 Td (Harbour ${number} at dawn) Tj /F 11 Tf 15 TL 0 -15 Td ${lines.join(" ")} ET${" ".repeat(padding)}`;
      return `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`;
    }),
    ...chapters.map((number, index) => {
      const next = index + 1 < chapters.length ? `/Next ${chapter(index + 1)}` : "";
      return `<< /Title (Chapter ${index + 1}) /Parent 3 0 R /Dest [${page(number)} /XYZ 0 792 0] ${next} >>`;
    }),
  ];
  let file = "%PDF-1.4\n";
  const offsets = objects.map((object, index) => {
    const entry = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const size = objects.length + 1;
  return Buffer.from(`${file}xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`);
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

export async function goToPage(root: Locator, number: number) {
  const field = root.getByRole("textbox", { name: "Page", exact: true });
  await field.fill(String(number));
  await field.press("Enter");
  await pageDrawn(root, number);
}
