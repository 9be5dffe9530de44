import { expect, test } from "vitest";
import { type Intent, likelyIntent } from "./intent";

const prose = (sentences: number) => "The tide turns twice in a day. ".repeat(sentences).trim();

test.each<[Intent, string, string, boolean?]>([
  ["ask", "a bare topic", "Bloom filters"],
  ["ask", "a question with a title", "Why is the sky blue?", true],
  ["ask", "one with a title and no mark", "how do tides work", true],
  ["ask", "a second line", "Why is the sky blue?\nKeep it short."],
  ["ask", "two short lines with no mark", "I read about Raft.\nElections confuse me."],
  ["ask", "a long question", `${prose(20)} Why? Keep it short.`],
  ["ask", "a question in Japanese", `${"潮は一日に二度満ちる。".repeat(50)}なぜですか？短く。`],
  ["ask", "a long quotation, then a question", `${prose(200)}\n\nIs that true?`],
  ["ask", "a request, then a long quotation", `Summarise this:\n\n${prose(200)}`],
  ["ask", "a long quotation, then a request", `${prose(200)}\n\nExplain that simply.`],
  ["open", "an address", "https://example.org/tides?"],
  ["open", "a statement with a title", "Followers elect a leader.", true],
  ["open", "prose", prose(20)],
  ["open", "prose with a query in a link", `${prose(20)} See https://example.org/?page=2.`],
  ["open", "markdown under a heading that asks", "# Why tides?\n\nThe Moon pulls."],
  ["open", "an article that asks on the way", `What is a tide?\n\n${prose(200)}`],
])("%s for %s", (intent, _, text, hasTitle = false) => expect(likelyIntent(text, hasTitle)).toBe(intent));
