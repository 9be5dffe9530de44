import { expect, test } from "vitest";
import { pack, unpack } from "./packing";

const TEXTS = {
  nothing: "",
  "one letter": "a",
  markup: "</script><!-- ~ <~ -->",
  "other scripts": "Größe 大小 🐇\0\r\n",
  "a long run": "z".repeat(5000),
  noise: Array.from({ length: 5000 }, (_, index) => String.fromCharCode((index ** 3 % 7919) + 1)).join(""),
};

test.each(Object.entries(TEXTS))("%s comes back, from characters that are safe in a script element", (_, text) => {
  const packed = pack(text);
  expect([...packed].filter((char) => char > "\u007F" || "\0\r<".includes(char))).toEqual([]);
  expect(unpack(packed)).toBe(text);
});
