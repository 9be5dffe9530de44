import { batch, signal } from "@preact/signals";
import type { PdfFile } from "../../api/pdf-file";
import { fold, foldCharacter, occurrences } from "../../model/anchoring/fold";
import { element } from "../../ui/dom";
import { cover } from "./areas";
import type { Page } from "./page";
import type { Pages } from "./pages";
import { linesOf, type Stretch, stretchesIn } from "./selection";
import { readText } from "./text";

/** The `nth` match on a page, from 0. */
interface Match {
  page: number;
  nth: number;
}

const MOST_MATCHES = 10_000;

/** Spacing, case, accents and hyphens do not count, so a phrase is found across the end of a line. */
function loosely(text: string): string {
  return Array.from(text, (char) => (char === "-" ? "" : foldCharacter(char))).join("");
}

/** The folded text of the pages searched so far. */
const texts = new WeakMap<PdfFile, string[]>();

/** Finds words on every page, beginning with the one in view. */
export class Finder {
  /** In the file's order. It grows while `searching`. */
  readonly matches = signal<readonly Match[]>([]);
  readonly current = signal<Match | undefined>(undefined);
  readonly searching = signal(false);
  readonly #file: PdfFile;
  readonly #pages: Pages;
  #wanted = "";
  #turn = 0;

  constructor(file: PdfFile, pages: Pages) {
    this.#file = file;
    this.#pages = pages;
  }

  async find(query: string, fromPage = 1): Promise<void> {
    const turn = ++this.#turn;
    const count = this.#pages.all.length;
    this.#wanted = loosely(query);
    batch(() => {
      this.matches.value = [];
      this.current.value = undefined;
      this.searching.value = this.#wanted !== "";
    });
    this.#paintAll();
    for (let step = 0; this.#wanted && step < count && this.matches.peek().length < MOST_MATCHES; step++) {
      const page = ((fromPage - 1 + step) % count) + 1;
      // oxlint-disable-next-line no-await-in-loop -- a page at a time leaves the worker free to draw
      const text = await this.#textOf(page);
      if (turn !== this.#turn) return;
      const found = occurrences(text, this.#wanted).map((_, nth) => ({ page, nth }));
      if (found.length === 0) continue;
      this.matches.value = [...this.matches.peek(), ...found].toSorted((a, b) => a.page - b.page);
      if (!this.current.peek()) void this.#land(found[0]!);
    }
    this.searching.value = false;
  }

  step(by: 1 | -1): void {
    const matches = this.matches.peek();
    const next = matches.at((matches.indexOf(this.current.peek()!) + by) % matches.length);
    if (next) void this.#land(next);
  }

  /** Tints the matches on a page whose text is laid out. Returns the first line of the current one. */
  paint(page: Page) {
    for (const old of page.element.querySelectorAll(".pdf-match")) old.remove();
    if (!this.#wanted) return undefined;
    const current = this.current.peek();
    const matches = this.#stretchesOn(page).map((stretches) => linesOf(page, stretches));
    const currentLines = current?.page === page.number ? matches[current.nth] : undefined;
    for (const lines of matches) {
      const name = lines === currentLines ? "pdf-match current" : "pdf-match";
      page.element.append(...lines.map((line) => cover(element("div", name), line)));
    }
    return currentLines?.[0];
  }

  #paintAll(): void {
    for (const page of this.#pages.withText) this.paint(page);
  }

  async #land(match: Match): Promise<void> {
    this.current.value = match;
    const page = this.#pages.all[match.page - 1]!;
    if (!this.#pages.withText.includes(page)) this.#pages.goTo(page.number);
    await this.#pages.showText(page);
    if (this.current.peek() !== match) return;
    this.#paintAll();
    const line = this.paint(page);
    if (line) this.#pages.show(page, line);
  }

  #stretchesOn({ runs }: Page): Stretch[][] {
    const folded = fold(runs.map((run) => run.textContent).join("").replaceAll("-", " "));
    return occurrences(folded.text, this.#wanted).map((span) => stretchesIn(runs, folded.original(span)));
  }

  /** A page that cannot be read has no matches. */
  async #textOf(number: number): Promise<string> {
    const known = texts.get(this.#file) ?? [];
    texts.set(this.#file, known);
    try {
      if (known[number] !== undefined) return known[number];
      const { items } = await readText(await this.#file.document.getPage(number));
      return (known[number] = loosely(items.map((item) => ("str" in item ? item.str : "")).join("")));
    } catch {
      return "";
    }
  }
}
