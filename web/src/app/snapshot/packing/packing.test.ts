import fc from "fast-check";
import { expect, test } from "vitest";
import { pack, unpack } from "./packing";

const TEXTS = {
  nothing: "",
  "a byte order mark": "\uFEFFa",
  "one letter": "a",
  markup: "</script><!-- ~ <~ -->",
  "other scripts": "Größe 大小 🐇\0\r\n",
  "a long run": "z".repeat(5000),
  noise: Array.from({ length: 5000 }, (_, index) => String.fromCharCode((index ** 3 % 7919) + 1)).join(""),
};

function expectRoundTrip(text: string): void {
  const packed = pack(text);
  expect([...packed].filter((char) => char > "\u007F" || "\0\r<".includes(char))).toEqual([]);
  expect(unpack(packed)).toBe(text);
}

test.each(Object.entries(TEXTS))("%s comes back, from characters that are safe in a script element", (_, text) => expectRoundTrip(text));

test("so does any text, however repetitive", () => {
  const piece = fc.tuple(fc.string({ unit: "binary" }), fc.integer({ min: 1, max: 30 })).map(([text, count]) => text.repeat(count));
  // Each case sets up the predictor's 16 MB twice.
  const numRuns = Math.ceil(fc.readConfigureGlobal().numRuns! / 10);
  fc.assert(fc.property(fc.array(piece), (pieces) => expectRoundTrip(pieces.join(""))), { numRuns });
});
