// Ways to look at a hole that the document tests share.

import { readFileSync } from "node:fs";
import { fixture, type Sandbox } from "../support/sandbox.ts";
import { expect } from "../support/test.ts";

export const sample = (path: string) => readFileSync(fixture(path));

/** The outline, with each card's `markdown`, and the `root` card. */
export async function whole(sandbox: Sandbox, holeId: string) {
  const outline = await sandbox.api("GET", `/holes/${holeId}`);
  const { bodies } = await sandbox.api("POST", `/holes/${holeId}/bodies`, { ids: outline.nodes.map(({ id }) => id) });
  for (const node of outline.nodes) node.markdown = bodies[node.id];
  return { ...outline, root: outline.nodes.find(({ id }) => id === outline.hole.root_id) };
}

/** Runs `rabbitholectl open`, and returns the whole hole. */
export const open = async (sandbox: Sandbox, ...args: string[]) => whole(sandbox, (await sandbox.ctl("open", ...args)).hole_id);

export const holes = async (sandbox: Sandbox) => (await sandbox.api("GET", "/holes")).holes;

export async function holeTitled(sandbox: Sandbox, title: string) {
  const find = async () => (await holes(sandbox)).find((hole) => hole.title === title);
  await expect.poll(find).toBeDefined();
  return find();
}

export const asset = async (sandbox: Sandbox, holeId: string, name: string) =>
  (await sandbox.request("GET", `/holes/${holeId}/assets/${name}`)).bytes;

export const versions = async (sandbox: Sandbox, holeId: string, nodeId: string) =>
  (await sandbox.api("GET", `/holes/${holeId}/nodes/${nodeId}/versions`)).versions;

export function pngSize(png: Buffer) {
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

/** A PDF whose pages each say "Page N", followed by `filler` lines. */
export function pdfOf(pageCount: number, filler = 0) {
  const numbers = Array.from({ length: pageCount }, (_, index) => index + 1);
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pageCount}/Kids[${numbers.map((n) => `${2 + 2 * n} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...numbers.flatMap((n) => {
      const text = `BT /F 4 Tf 5 TL 5 90 Td (Page ${n}) Tj ${"(The tide comes in and the tide goes out again.)' ".repeat(filler)}ET`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 100 100]/Resources<</Font<</F 3 0 R>>>>/Contents ${3 + 2 * n} 0 R>>`,
        `<</Length ${text.length}>>\nstream\n${text}\nendstream`,
      ];
    }),
  ];
  let [pdf, index] = ["%PDF-1.4\n", `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [at, object] of objects.entries()) {
    index += `${String(pdf.length).padStart(10, "0")} 00000 n \n`;
    pdf += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${pdf}${index}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${pdf.length}\n%%EOF\n`;
}
