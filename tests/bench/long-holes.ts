// Ask to agent in holes with much text. Usage: tests/bench/run long-holes [PAGES]

import { generator } from "../support/random.ts";
import { heading, inSandbox, report, timed } from "./support/measure.ts";
import { askToAgent } from "./support/shim.ts";

const PAGES = process.argv[2] ? [Number(process.argv[2])] : [2_000, 20_000];
const VOCABULARY = 50_000;
const TARGET = 25;

const pick = generator(1);
/** The commonest word has rank 1. */
const word = (rank: number) => `w${rank.toString(26).replaceAll(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)])}o`;
/** By Zipf's law, as in real text, but with no stop words: the commonest are in nearly every passage. */
const anyWord = () => word(Math.floor(VOCABULARY ** (pick(1e6) / 1e6)));
const paragraph = () => `${Array.from({ length: 125 }, anyWord).join(" ")}.`;
const page = (_: unknown, index: number) => [`<!-- page ${index + 1} -->`, ...Array.from({ length: 4 }, paragraph)].join("\n\n");

const QUESTIONS = {
  "a usual question": [3, 20, 90, 400, 1_500, 6_000, 30_000],
  "only common words": [1, 2, 3, 4, 5, 6, 7],
  "40 words": Array.from({ length: 40 }, (_, index) => 1 + index ** 2),
};

heading("Long holes");
for (const pages of PAGES) {
  for (const pagesEach of [Math.min(pages, 2_000), 20]) {
    await inSandbox(async (sandbox) => {
      const document = () => Array.from({ length: pagesEach }, page).join("\n\n");
      const shape = `${pages.toLocaleString("en")} pages in ${pages / pagesEach}`;
      const { hole_id } = await sandbox.hole(document());
      // A search waits for the hole's index, as an ask does.
      const untilIndexed = () => sandbox.api("GET", `/search?broad=true&hole_id=${hole_id}&query=absent`);
      const wait = await timed(untilIndexed);
      if (pages === PAGES[0]) report(`Indexing a document of ${pagesEach.toLocaleString("en")} pages`, wait, "ms");
      for (let added = pagesEach; added < pages; added += pagesEach) {
        await sandbox.api("POST", `/holes/${hole_id}/documents`, { title: `Volume ${added / pagesEach + 1}`, content: document() });
        await untilIndexed();
      }
      for (const [kind, ranks] of Object.entries(QUESTIONS)) {
        const time = await askToAgent(sandbox, hole_id, `${ranks.map(word).join(" ")}?`);
        report(`Ask to agent, ${shape}: ${kind}`, time, "ms", { target: TARGET });
      }
    });
  }
}
