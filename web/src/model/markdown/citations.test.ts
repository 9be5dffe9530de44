import { expect, test } from "vitest";
import cases from "../../../../tests/fixtures/markdown/citations.json";
import { linksIn, renderSection } from "./render";

test.each(cases)("$markdown has the citations that the daemon finds", ({ markdown, citations }) => {
  expect(linksIn(markdown).map(({ cite, quote = "" }) => [cite, quote])).toEqual(citations);
});

test("a citation that is still streaming shows only its label", () => {
  const whole = 'So [it *holds*](cite:k3f9.1a "a (very) $5 * claim") here.';
  for (let length = whole.indexOf("]"); length <= whole.length; length++) {
    const html = renderSection(whole.slice(0, length), { links: new Map(), footnotes: new Map() }, true);
    expect(html.replace(/<[^>]*>/g, "").trim()).toMatch(/^So it holds[ her.]*$/);
  }
});
