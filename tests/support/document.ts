// Reading and selecting inside a card's body.

import type { Locator, Page } from "playwright-core";
import type { Sandbox } from "./sandbox.ts";

export const fence = (language: string, source: string) => `\`\`\`${language}\n${source}\n\`\`\``;

/** Makes a hole and shows it. `doc` is the body of its root card. */
export async function showDocument(sandbox: Sandbox, page: Page, markdown: string, more = {}) {
  const hole = await sandbox.hole(markdown, "Probe", more);
  await page.goto(await sandbox.link(hole.hole_id));
  const doc = page.locator(".doc").first();
  await drawn(doc);
  return { ...hole, doc };
}

/** Resolves once maths, highlighting and diagrams have loaded. */
export async function drawn(doc: Locator) {
  await doc.locator(".doc-section > *").first().waitFor({ state: "attached" });
  await doc.locator("[aria-busy]").first().waitFor({ state: "detached" });
  await doc.evaluate(async () => void (await document.fonts.ready));
}

/** Scrolls to the first copy of some words, which must share a text node, and returns where they are. */
export function findWords(doc: Locator, words: string, { scroll = true } = {}) {
  return doc.evaluate(
    (root, [wanted, mayScroll]) => {
      const pending: Node[] = [root];
      let node = pending.pop();
      for (; node && !(node instanceof Text && node.data.includes(wanted)); node = pending.pop()) {
        if (node instanceof Element && node.matches(".katex-mathml")) continue;
        pending.push(...Array.from(((node as Element).shadowRoot ?? node).childNodes).toReversed());
      }
      if (!node) throw new Error(`No text node holds "${wanted}"`);
      const range = new Range();
      range.setStart(node, node.textContent!.indexOf(wanted));
      range.setEnd(node, range.startOffset + wanted.length);
      const scroller = root.closest(".card-scroll, .reader")!;
      if (mayScroll) scroller.scrollTop += range.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 100;
      const lines = [...range.getClientRects()];
      const [first, last] = [lines[0]!, lines.at(-1)!];
      return { start: { x: first.left + 1, y: first.top + first.height / 2 }, end: { x: last.right - 1, y: last.top + last.height / 2 } };
    },
    [words, scroll] as const,
  );
}

/** Drags the mouse from the start of some words to the end of others. */
export async function dragOver(doc: Locator, from: string, to = from) {
  const { mouse } = doc.page();
  const { start } = await findWords(doc, from);
  const { end } = await findWords(doc, to, { scroll: false });
  await mouse.move(start.x, start.y);
  await mouse.down();
  await mouse.move(end.x, end.y, { steps: 2 });
  await mouse.up();
}

/** The words painted with one of the document's tints. */
export function tinted(page: Page, tint: string) {
  return page.evaluate((name) => Array.from(CSS.highlights.get(`doc-${name}`)!, String), tint);
}

/** Scrolls a document's card, from 0 at the top to 1 at the end. */
export function scrollTo(doc: Locator, fraction: number) {
  return doc.evaluate((root, share) => {
    const scroller = root.closest(".card-scroll, .reader")!;
    scroller.scrollTop = share * scroller.scrollHeight;
  }, fraction);
}
