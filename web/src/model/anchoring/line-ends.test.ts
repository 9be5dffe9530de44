import { expect, test } from "vitest";
import { joinLines } from "./line-ends";
import { locateLoosely } from "./loose";

test.each([
  ["the English-\nto-German task", "", "the English-to-German task"],
  ["state-of-the-\nart", "", "state-of-the-art"],
  ["a trans-\nduction\nmodel", "", "a transduction model"],
  ["self-\nattention", "Self-attention is", "self-attention"],
  ["pages 3-\n5, Navier-\nStokes", "", "pages 3-5, Navier-Stokes"],
  ["a -\nb", "", "a - b"],
])("%j is quoted as written", (lines, around, expected) => expect(joinLines(lines, around)).toBe(expected));

test("words are found in another reading of their page, or by the end that it has", () => {
  const page = "Intro. The ﬁrst esti-mator, with x2 = 1, is consistent in the presence of heteroskedasticity of unknown";
  const found = (words: string) => {
    const span = locateLoosely(page, words);
    return span && page.slice(span.start, span.end);
  };
  expect(found("the first estimator, with $x^2=1$")).toBe("The ﬁrst esti-mator, with x2 = 1");
  expect(found("is consistent in the presence of heteroskedasticity of unknown form, as the next page goes on to say at some length")).toMatch(/^is consistent/);
  expect(found("nothing of the kind stands there")).toBeUndefined();
});
