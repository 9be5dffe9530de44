import { locateLoosely } from "../../model/anchoring/loose";
import type { TextTarget } from "../../model/marks";
import { element } from "../../ui/dom";
import { cover } from "./areas";
import type { Page } from "./page";
import type { Pages } from "./pages";
import { linesOf, stretchesIn } from "./selection";

/** Goes to words on their page, and marks them there. */
export class FoundWords {
  readonly #pages: Pages;
  #patches: HTMLElement[] = [];
  #turn = 0;

  constructor(pages: Pages) {
    this.#pages = pages;
  }

  clear(): void {
    this.#turn++;
    for (const patch of this.#patches.splice(0)) patch.remove();
  }

  /** If the page does not have them, it is shown from its top. */
  async show({ text, page: place = 1, top }: TextTarget): Promise<void> {
    this.clear();
    const turn = this.#turn;
    const number = Math.min(Math.floor(place), this.#pages.all.length);
    // A paragraph that runs on belongs, in the text, to the page where it began.
    const near = text ? this.#pages.all.slice(number - 1, number + 1) : [];
    const isInSight = this.#pages.withText.includes(near[0]!);
    if (!isInSight || !text) this.#pages.goTo(number);
    await Promise.all(near.map((page) => this.#pages.showText(page)));
    if (turn !== this.#turn) return;
    const [best] = near.flatMap((page) => linesWith(page, text)).toSorted((a, b) => b.length - a.length);
    const first = best?.lines[0];
    if (!first) return this.#pages.goTo(number);
    if (top !== undefined) return this.#pages.goTo(best.page.number + first.y);
    this.#patches = best.lines.map((line) => cover(element("div", "pdf-found"), line));
    best.page.element.append(...this.#patches);
    this.#pages.show(best.page, { ...first, h: Math.max(first.h, Math.min(0.2, best.lines.at(-1)!.y + first.h - first.y)) });
  }
}

function linesWith(page: Page, words: string) {
  const span = locateLoosely(page.runs.map((run) => run.textContent).join(""), words);
  return span ? [{ page, length: span.letters, lines: linesOf(page, stretchesIn(page.runs, span)) }] : [];
}
