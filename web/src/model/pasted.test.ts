import { expect, test } from "vitest";
import { firstLine, isAddress, withScheme } from "./pasted";

test("an address needs no scheme, but a file's name is no address", () => {
  const addresses = ["en.wikipedia.org/wiki/Tide", "www.example.de", "example.org", "localhost:3000/a", "arxiv:1706.03762"];
  expect(addresses.filter(isAddress).map(withScheme)).toEqual([
    "https://en.wikipedia.org/wiki/Tide",
    "https://www.example.de",
    "https://example.org",
    "http://localhost:3000/a",
    "arxiv:1706.03762",
  ]);
  expect(["main.rs", "node.js", "and/or", "3.14", "see example.org"].filter(isAddress)).toEqual([]);
});

test("a title comes from the front matter, or else from the first words", () => {
  const texts = ['---\ntitle: "Tides"\n---\n# Other', "---\ntags: sea\n---\n\n# Tides", "```rust\nfn tides() {}\n```", "---\n\nTides", "???"];
  expect(texts.map(firstLine)).toEqual(["Tides", "Tides", "fn tides() {}", "Tides", "???"]);
});
