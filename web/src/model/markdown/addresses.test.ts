import { expect, test } from "vitest";
import { resolveImage, resolveLink, slug } from "./addresses";

const baseUrl = "https://github.com/o/r/blob/main/docs/a.md";
const assetUrl = (name: string) => (name === "a b.png" ? "/signed" : undefined);

test.each([
  ["../b.md", baseUrl, "https://github.com/o/r/blob/main/b.md"],
  ["#top", baseUrl, "#top"],
  ["mailto:a@b.invalid", undefined, "mailto:a@b.invalid"],
  ["/api/v1/stop", undefined, undefined],
  [" JaVa\tScript:alert(1)", baseUrl, undefined],
  ["data:text/html,x", baseUrl, undefined],
  ["file:///notes.txt", baseUrl, undefined],
])("the link %j against %s", (href, base, expected) => expect(resolveLink(href, { baseUrl: base })).toBe(expected));

test.each([
  ["p.png?raw=true", baseUrl, "https://raw.githubusercontent.com/o/r/main/docs/p.png"],
  ["//a.invalid/p.png", undefined, "https://a.invalid/p.png"],
  ["asset:a%20b.png", baseUrl, "/signed"],
  ["asset:other.png", baseUrl, undefined],
  ["data:image/png;base64,AA", undefined, "data:image/png;base64,AA"],
  ["data:text/html,x", undefined, undefined],
  ["p.png", undefined, undefined],
  ["", baseUrl, undefined],
])("the image %j against %s", (src, base, expected) => expect(resolveImage(src, { baseUrl: base, assetUrl })).toBe(expected));

test.each([
  ["What's new in v2.0?", "whats-new-in-v20"],
  ["Café & 日本語", "café--日本語"],
])("the heading %j", (heading, expected) => expect(slug(heading)).toBe(expected));
