import { findDefinitions } from "../../web/src/model/markdown/definitions.ts";
import { plainText, renderSection } from "../../web/src/model/markdown/render.ts";
import { tinyPdf } from "../support/pdf.ts";
import { expect, test } from "../support/test.ts";
import { open } from "./helpers.ts";

const BRACKETS = "[1], [z^2] or [ a = b ].";
const WORDS = String.raw`Type \[x^2\] or \(y\), not ${BRACKETS}`;

test("brackets and backslashes in a document show as they were written, and never as maths", async ({ sandbox }) => {
  // The text keeps its length, and so the PDF its offsets.
  const line = "The tide comes in and the tide goes out again.";
  const printed = String.raw`Type \\[x^2\\] or \\(y\\), not [z_1].`;
  const files = [
    ["a.txt", WORDS, WORDS],
    ["a.html", `<p>${BRACKETS} <a href="https://a.invalid/">${BRACKETS}</a></p>`, `${BRACKETS} ${BRACKETS}`],
    ["a.pdf", tinyPdf(1, 1).toString().replace(line, printed.padEnd(line.length)), printed.replaceAll("\\\\", "\\")],
  ];
  for (const [name, content, expected] of files) {
    const { markdown } = (await open(sandbox, sandbox.write(name, content))).root;
    expect(plainText(markdown), name).toContain(expected);
    expect(renderSection(markdown, findDefinitions([])), name).not.toContain("maths");
  }
});
