import { expect, test } from "vitest";
import { escaped, portable } from "./portable";
import { plainText } from "./render";

test.each([
  "<b>x</b> &amp; *y*",
  "1. [a](b) `c`",
  "[x^2] and a[i_1] in [ 0, 1 ]",
  "[a = b]",
  "\\[x^2\\] \\(y\\) [\\alpha] $x$",
  "[1] [[a]] ]x^2[ [^1]",
  "[1]: b",
])("%s stays text", (text) => expect(plainText(escaped(text))).toBe(text));

test.each([
  ["# A\n\n## B\n\n###### C", "## A\n\n### B\n\n###### C"],
  ["## Low enough", "## Low enough"],
  ["---\nurl: x\n---\nTwo\nlines\n===\nText\n\n> B\n> ---", "## Two lines\nText\n\n> ### B"],
  ["```\n# [a](#card=b)\n```\n\n$$\na\n=\n$$", "```\n# [a](#card=b)\n```\n\n$$\na\n=\n$$"],
  ["So[\\[1\\]](#card=a&text=b+c), `[d](#card=e)`, [f](#g)", "So\\[1\\], `[d](#card=e)`, [f](#g)"],
])("under a title, %j", (markdown, expected) => expect(portable(markdown, true)).toBe(expected));
