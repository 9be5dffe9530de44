import { expect, test } from "vitest";
import { countCopies } from "./company";
import { locate, type Quote } from "./locate";
import { Prose } from "./prose";
import { shortlist } from "./shortlist";

/** In these tables «» marks the words, and a text without them means that no mark may land. */
function read(marked: string) {
  const text = marked.replace(/[«»]/g, "");
  const formulas = Array.from(text.matchAll(/\$[^$]+\$/g), ({ index, 0: tex }) => ({ start: index, end: index + tex.length }));
  return { prose: new Prose(text, formulas), span: { start: marked.indexOf("«"), end: marked.indexOf("»") - 1 } };
}

function expectLanding(quote: Quote, expected: string) {
  const { prose } = read(expected);
  const { text } = prose;
  const match = locate(prose, quote);
  expect(match ? `${text.slice(0, match.start)}«${text.slice(match.start, match.end)}»${text.slice(match.end)}` : text).toBe(expected);
}

/** The quote that selecting the marked words gives. */
function counted(marked: string): Quote {
  const { prose, span } = read(marked);
  const anchor = prose.describe(span);
  return { selectedText: anchor.exact, anchor: { ...anchor, ...countCopies(anchor, [prose.text]) } };
}

const long = Array.from({ length: 60 }, (_, index) => `Step ${index} follows.`).join(" ");

test.each([
  ["nothing changes", "a bit, «a bit», a bit", "a bit, «a bit», a bit"],
  ["text is added above", "Set one bit. Then clear «one bit» again.", "New: one bit. Set one bit. Then clear «one bit» again."],
  ["lines are rewrapped", "It holds «many small keys» well.", "It holds «many\n  small keys» well."],
  ["a typo is fixed", "We reach «the saturaton point» when half are set.", "We reach «the saturation point» when half are set."],
  ["its first letter changes", "Then we all read «dozens of small keys» again.", "Then we all read «Xozens of small keys» again."],
  ["the words are edited and survive elsewhere", "Some say that «the filter is full» by Tuesday night.", "If the filter is full, stop. Some say that «the filter was full» by Tuesday night."],
  ["a distinctive sentence moves", "Intro here. «Clearing a bit may erase another key.» Outro.", "Wholly new.\n«Clearing a bit may erase another key.»\nAnd more besides."],
  ["one side is rewritten", "The best choice is «seven» hashes for this size of filter.", "Always go with «seven» hashes for this size of filter."],
  ["its sentence is deleted", "Keys go into the «filter» one by one. A filter never forgets.", "A filter never forgets."],
  ["only a lookalike is left", "Here «a false positive is possible», sadly. Elsewhere, a false negative is possible too.", "Elsewhere, a false negative is possible too."],
  ["the words are replaced", "The best choice is «seven» hashes for this filter.", "The best choice is eleven hashes for this filter."],
  ["a long quote is edited inside", `Before. «${long}» After.`, `More before. «${long.replace("Step 30", "A new step")}» After.`],
  ["emoji come first", "🐇🐇 and «👨‍👩‍👧 families» too", "🐇 and «👨‍👩‍👧 families» too"],
  ["two bullets are swapped", "Buy:\n\n«Milk»\nEggs\nFlour", "Buy:\n\nEggs\n«Milk»\nFlour"],
  ["two paragraphs are swapped", "The tide is «late» today.\n\nThe wind piles water up.", "The wind piles water up.\n\nThe tide is «late» today."],
  ["two sentences are swapped", "Set «one bit». Then wait a long while.", "Then wait a long while. Set «one bit»."],
  ["two sentences without spaces are swapped", "先设置«一位»。然后等待很长的时间。", "然后等待很长的时间。先设置«一位»。"],
  ["two rows are swapped", "Port\tTide\nHull\t«7 m»\nCork\t4 m", "Port\tTide\nCork\t4 m\nHull\t«7 m»"],
  ["bullets that share its words are swapped", "All the ripe fruit:\nApples are «red»\nCherries are red", "All the ripe fruit:\nCherries are red\nApples are «red»"],
  ["it is swapped with a longer bullet", "For the weekend:\n«Milk»\nMilk powder", "For the weekend:\nMilk powder\n«Milk»"],
  ["it is swapped with a far lookalike", `Do these in turn:\n«Run test 1»\n${long}\nRun test 9`, `Do these in turn:\nRun test 9\n${long}\n«Run test 1»`],
  ["it is swapped with a far bullet that shares its words", `Fruit:\nApples are «red»\n${long}\nCherries are red`, `Fruit:\nCherries are red\n${long}\nApples are «red»`],
  ["its bullet is deleted and a lookalike moves up", "Do these in turn:\n«Run test 1»\nRun test 2", "Do these in turn:\nRun test 2"],
  ["its bullet is deleted and one with its words moves up", "All the ripe fruit:\n«Red» apples\nRed cherries", "All the ripe fruit:\nRed cherries"],
  ["its bullet is deleted beside a twin", "Rust\n«Fast»\nSafe\nC\nFast", "Rust\nSafe\nC\nFast"],
])("an anchor when %s", (_, before, after) => {
  const { prose, span } = read(before);
  const anchor = prose.describe(span);
  expectLanding({ selectedText: anchor.exact, anchor }, after);
  expectLanding(counted(before), after);
});

test.each([
  ["its line moves and is reworded", `Use «seven» hashes.\n${long}`, `${long}\nWe like «seven» hashes best.`],
  ["a term moves to a new sentence", `Try «double hashing» first.\n${long}`, `${long}\nSome prefer «double hashing», too.`],
  ["its line moves and another use of its word goes", `Fill the «filter».\n${long}\nA filter is small.`, `${long}\nFill the «filter».`],
  ["its line is edited, far from a twin", `${long}\nreturn «total»;\n${long}\nreturn total;`, `${long}\nreturn «total» + 1;\n${long}\nreturn total;`],
  ["its bullet is deleted, far from a twin", `Rust\n«Fast»\n${long}\nC\nFast`, `Rust\n${long}\nC\nFast`],
  ["its long line is deleted, far from a twin", `A\n«Nobody has signed this off as yet.»\n${long}\nNobody has signed this off as yet.`, `A\n${long}\nNobody has signed this off as yet.`],
  ["its word is replaced, and turns up elsewhere", `Use «seven» hashes.\n${long}`, `Use eleven hashes.\n${long}\nWait for seven days.`],
  ["its line is deleted, and its word is left in another case", `«Double hashing» is quick.\n${long}\nTry double hashing.`, `${long}\nTry double hashing.`],
])("an anchor that has counted its copies, when %s", (_, before, after) => expectLanding(counted(before), after));

test("copies are counted through markup and line breaks", () => {
  const { prose, span } = read("Status: «done»");
  expect(countCopies(prose.describe(span), ["- **Status:** done\n- Well done", "Status:\n*done*"])).toEqual({ copies: 3, sentence_copies: 2 });
});

test.each([
  ["bit", "A rabbit sets a «bit», then a bit."],
  ["CAFE au lait", "Un «café au\nlait»."],
  ["**k hashes**, see [this](https://a.invalid)", "Use «k hashes, see this» page."],
  ["absent", "Nothing of the kind."],
  ["", "Nothing was selected."],
])("the bare words %j", (selectedText, expected) => expectLanding({ selectedText }, expected));

test.each([
  ["a bit", 14, "a bit, a bit, «a bit», a bit"],
  ["one two", 0, "«one\n\ntwo»"],
  ["a bit", 22, "$x+y+z+w$ «a bit», a bit, a bit, a bit"],
  ["note that \n𝑝\n=\n(\n1\n−\n𝑒\n−\n𝑘\n𝑛\n/\n𝑚\n)\n𝑘\np=(1−e \n−kn/m\n ) \nk\n  gives the error", 4, "And «note that $p = (1 - e^{-kn/m})^k$ gives the error» rate."],
  ["𝛼\n𝑥\n2\nαx \n2", 20, "Both $y$ and «$\\alpha x^2$» grow."],
  ["gone \n𝑞\nq entirely", 0, "Both $y$ and $x$ grow."],
])("an imported mark on %j", (selectedText, start, expected) => {
  expectLanding({ selectedText, anchor: { start, end: start + selectedText.length, exact: "", prefix: "", suffix: "" } }, expected);
});

test("context never holds half a character", () => {
  const { prose, span } = read(`${"🐇".repeat(40)} «x» ${"🐇".repeat(40)}`);
  const { prefix, suffix } = prose.describe(span);
  expect([prefix.isWellFormed(), suffix.isWellFormed()]).toEqual([true, true]);
});

test("the shortlist puts the section with the rare words first", () => {
  const sources = ["the filter is full", "the **counting** filter is new", "the filter is old", "other"];
  expect(shortlist(sources, { selectedText: "the counting filter" }, 2, 2)).toEqual([1, 2]);
});
