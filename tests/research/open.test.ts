// `rh research --open`, in a real browser.

import { askAbout, card, nodesOf, settled, shows } from "../support/canvas.ts";
import { keywordsOnly } from "../support/rh.ts";
import { expect, test } from "../support/test.ts";
import { article, PAGES, saying, world } from "./support.ts";

const CLAIM = "Ten bits for each key keep errors near one percent.";

test("every citation leads to its passage on a source card, which can be asked about", async ({ sandbox, page }) => {
  keywordsOnly(sandbox);
  const others = Array.from({ length: 8 }, (_, index) => `Bloom filter number ${index} was built by another team, for a cache. `.repeat(6));
  const { research, origin } = await world(sandbox, {
    pages: { "/bits": PAGES["/bits"], "/sizes": article("Sizes", ...others, `${CLAIM} That suits a Bloom filter.`) },
    write: saying("# Bloom filters\n\nEach hash sets a bit [1]. Many teams built one [2].\n\nErrors stay near one percent with ten bits![2][5]"),
  });
  const { holeId, url } = JSON.parse((await research(["--open", "--json"])).stdout);
  const [root, ...sources] = await nodesOf(sandbox, holeId);
  expect(sources).toMatchObject([{ title: "[1] Bits", kind: "document" }, { title: "[2] Sizes", kind: "document", base_url: `${origin}/sizes` }]);

  await page.goto(url);
  const citations = card(page, root.id).locator('.doc-cite[data-state="verified"]');
  await expect.poll(() => citations.count()).toBe(3);
  await settled(page);
  await citations.last().click();
  const source = card(page, sources[1].id);
  const isOnShow = (passage: Element) => {
    const { x, y } = passage.getBoundingClientRect();
    return passage.contains(document.elementFromPoint(x + 5, y + 8));
  };
  await expect.poll(() => source.getByText(CLAIM).evaluate(isOnShow)).toBe(true);

  await askAbout(source, "Ten bits", "Why ten?");
  await shows(page, "Why ten?");
  await expect.poll(async () => (await nodesOf(sandbox, holeId)).at(-1).parent_id).toBe(sources[1].id);
});

test("the report is printed even when no hole can be made", async ({ sandbox }) => {
  const { research } = await world(sandbox);
  expect(await research(["--open", "--dir", sandbox.write("a-file", "")])).toEqual({
    code: 1,
    stdout: expect.stringContaining("## Sources"),
    stderr: expect.stringContaining("could not be opened as a hole"),
  });
});
