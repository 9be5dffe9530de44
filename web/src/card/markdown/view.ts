import type { QuizResult } from "../../api/types";
import { parseLink } from "../../model/markdown/links";
import { spanOfPage } from "../../model/markdown/pages";
import { countLines } from "../../model/markdown/sections";
import type { Mark, MarkBox, TextTarget } from "../../model/marks";
import type { BodyView, DocumentSelection } from "../../state/body-view";
import { element, scrollerOf } from "../../ui/dom";
import { labelChips } from "./blocks/citation";
import { refreshQuizzes } from "./blocks/quiz";
import { holds, selectedPoints } from "./browser-selection";
import { attachControls } from "./controls";
import { Flow } from "./flow";
import { findFragment } from "./fragments";
import { paint } from "./highlights";
import { Marks } from "./marks";
import type { DocumentOptions } from "./options";
import { findText, type Passage } from "./passage";
import { elementAt, firstLineOf, nodesOf } from "./passage-boxes";
import { bringIntoView, depthOf, focusableWhereScrolling } from "./scrolling";
import type { Setting } from "./section-view";
import { describeSelection, textToCopy } from "./selection";

const FLASH_FOR = 1600;
/** Enough of a paragraph to find it again. */
const PLACE_CHARS = 80;
/** The average width of a character, in ems. */
const CHARACTER_WIDTH = 0.48;

/** By root element. */
const views = new Map<Element, DocumentView>();

/** Shows markdown inside `host`, which may be the scroll container or lie inside one. */
export class DocumentView implements BodyView {
  readonly host: HTMLElement;
  readonly #root = element("div", "doc");
  readonly #flow: Flow;
  readonly #marks: Marks;
  readonly #setting: Setting;
  #options: DocumentOptions = {};
  readonly #results = new Map<string, QuizResult>();
  #shown: { markdown: string; streaming: boolean } | undefined;
  #marksAreStale = false;
  #reportedBoxes = "[]";
  #frame = 0;
  #flash: { passage: Passage; words: string; erase: () => void; timer: ReturnType<typeof setTimeout> | undefined } | undefined;
  /** Keeps what was last gone to in sight, until the person moves on. */
  #landed: AbortController | undefined;

  static readonly #resizes = new ResizeObserver((entries) => {
    for (const view of entries.flatMap(({ target }) => views.get(target) ?? [])) view.#scheduleLayout();
  });

  constructor(host: HTMLElement, options: DocumentOptions = {}) {
    this.host = host;
    this.#setting = {
      addresses: {},
      quizzes: { resultOf: (id) => this.#results.get(id), record: (id, result) => this.#recordQuiz(id, result) },
      chipOf: (citation) => this.#options.chipOf?.(citation) ?? { state: "checking", title: "Source" },
      linksFiles: false,
      isListing: false,
      definitions: { links: new Map(), footnotes: new Map() },
      onDrawn: () => this.#invalidateMarks(),
    };
    this.#flow = new Flow(this.#root, this.#setting);
    this.#marks = new Marks(this.#flow);
    this.setOptions(options);

    attachControls(this.#root, {
      sections: () => this.#flow.sections,
      follow: (link, isByTouch) => this.#follow(link, isByTouch),
      peek: (from) => this.#options.onPeek?.(from && { from, link: parseLink(from.getAttribute("href")!) ?? {} }),
    });
    this.#root.addEventListener("pointerdown", () => this.#endFlash());
    this.#root.addEventListener("copy", (event) => this.#copySelection(event));
    host.append(this.#root);
    views.set(this.#root, this);
    DocumentView.#resizes.observe(this.#root);
  }

  /** Takes the whole text each time, and redraws only what changed. */
  setMarkdown(markdown: string, { streaming = false }: { streaming?: boolean } = {}): void {
    if (markdown === this.#shown?.markdown && streaming === this.#shown.streaming) return;
    this.#shown = { markdown, streaming };
    this.#endFlash();
    this.#flow.setMarkdown(markdown, streaming);
    this.#marks.forgetPassages(markdown);
    this.#invalidateMarks();
  }

  /** Merges into the options given so far. Pass `assetUrl` again when assets arrive. */
  setOptions(options: DocumentOptions): void {
    const redraws = (["baseUrl", "isListing", "linksFiles"] as const).some((name) => name in options && options[name] !== this.#options[name]);
    this.#options = { ...this.#options, ...options };
    const { isListing = false, linksFiles = false } = this.#options;
    Object.assign(this.#setting, { addresses: this.#options, isListing, linksFiles });
    this.#root.toggleAttribute("data-listing", isListing);
    if (options.chipOf) labelChips(this.#root, this.#setting);
    for (const view of this.#flow.sections) {
      if (view.mounted && (redraws || (options.assetUrl && view.section.source.includes("asset:")))) view.refresh({ all: true });
    }
    // A result on its way back from the daemon may be older than the one just given here.
    for (const [id, result] of Object.entries(options.quizzes ?? {})) {
      if (progressOf(result) >= progressOf(this.#results.get(id))) this.#results.set(id, result);
    }
    if (options.quizzes) refreshQuizzes(this.#root);
  }

  setMarks(marks: readonly Mark[]): void {
    // A box on a PDF's page may hold no words to look for.
    this.#marks.set(marks.filter((mark) => mark.selectedText));
    this.#invalidateMarks();
  }

  /** By mark id, in reading order. */
  markBoxes(): ReadonlyMap<string, MarkBox> {
    this.#repaintMarks();
    return this.#marks.boxes(this.host, this.#root);
  }

  /** The ids of the marks under a point, shortest first. */
  marksAt(clientX: number, clientY: number): string[] {
    this.#repaintMarks();
    return this.#marks.at(clientX, clientY);
  }

  /** Scrolls the nearest scroll container to a mark (by id) or to words, and flashes them. False if not found. */
  reveal(target: string | TextTarget): boolean {
    const mark = typeof target === "string" ? this.#marks.byId(target) : undefined;
    const passage = typeof target === "string" ? mark && this.#marks.passageOf(mark) : findText(this.#flow, this.#withLine(target));
    if (!passage) return false;
    const words = typeof target === "string" ? mark!.selectedText : target.text;
    this.#flow.mountAround(passage[0].view);
    const measure = () => firstLineOf(passage, nodesOf(passage, words));
    if (typeof target !== "string" && target.top !== undefined) {
      scrollerOf(this.#root)?.scrollBy({ top: Math.round(depthOf(this.#root, measure()) - target.top), behavior: "instant" });
      return true;
    }
    this.#keepInSight(() => bringIntoView(this.#root, elementAt(passage) ?? this.#root, measure));

    this.#endFlash();
    const timer = typeof target !== "string" && target.stays ? undefined : setTimeout(() => this.#endFlash(), FLASH_FOR);
    this.#flash = { passage, words, erase: paint("flash", nodesOf(passage, words)), timer };
    return true;
  }

  /** The browser's selection, if it starts or ends in this document and holds any of its words. */
  selection(): DocumentSelection | undefined {
    const selected = selectedPoints();
    if (!selected || !(holds(this.#root, selected.start) || holds(this.#root, selected.end))) return undefined;
    const description = this.#flow.sections.length > 0 ? describeSelection(this.#flow.sections, selected) : undefined;
    return description && { ...description, view: this, host: this.host };
  }

  wordsAt(block: Element): TextTarget | undefined {
    const view = this.#flow.sections.find((section) => section.element.contains(block));
    const start = view?.map.offsetOf({ node: block, offset: 0 }, "start");
    if (!view || start === undefined) return undefined;
    const [text = ""] = view.map.prose.text.slice(start, start + PLACE_CHARS).trim().toWellFormed().split(/[\n\t]/, 1);
    const line = view.lineAt(start);
    const passage = text ? findText(this.#flow, { text, line }) : undefined;
    return passage && { text, line, top: depthOf(this.#root, firstLineOf(passage, nodesOf(passage, text))) };
  }

  destroy(): void {
    views.delete(this.#root);
    DocumentView.#resizes.unobserve(this.#root);
    cancelAnimationFrame(this.#frame);
    this.#landed?.abort();
    this.#endFlash();
    this.#marks.erase();
    this.#flow.destroy();
    this.#root.remove();
  }

  #recordQuiz(id: string, result: QuizResult): void {
    this.#results.set(id, result);
    refreshQuizzes(this.#root);
    this.#options.onQuiz?.(id, result);
  }

  /** A place among a PDF's pages is also one in its text. Its page may have a fraction, for how far down it is. */
  #withLine(target: TextTarget): TextTarget {
    const { line, page } = target;
    const markdown = this.#shown?.markdown ?? "";
    const span = line === undefined && page !== undefined ? spanOfPage(markdown, Math.floor(page)) : undefined;
    return span ? { ...target, line: 2 + countLines(markdown.slice(0, span.start + (page! % 1) * (span.end - span.start))) } : target;
  }

  /** Images take their room only as they load, and push down what is below them. */
  #keepInSight(show: () => void): void {
    this.#landed?.abort();
    const landed = (this.#landed = new AbortController());
    const options = { capture: true, passive: true, signal: landed.signal };
    this.#root.addEventListener("load", show, options);
    for (const type of ["wheel", "pointerdown", "keydown", "popstate"]) addEventListener(type, () => landed.abort(), options);
    show();
  }

  #follow(from: Element, isByTouch: boolean): void {
    const { onLink, jump = (move) => move() } = this.#options;
    const href = from.getAttribute("href")!;
    const link = parseLink(href);
    if (link) onLink?.(link, from, isByTouch);
    else jump(() => this.#showFragment(href));
  }

  #showFragment(href: string): void {
    const target = findFragment(this.#flow.sections, href, (view) => this.#flow.mountAround(view));
    if (!(target instanceof HTMLElement)) return;
    this.#keepInSight(() => bringIntoView(this.#root, target, () => target.getBoundingClientRect()));
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.animate({ backgroundColor: ["var(--hl-strong)", "transparent"] }, { duration: FLASH_FOR, easing: "ease-in" });
  }

  #copySelection(event: ClipboardEvent): void {
    const selected = selectedPoints();
    const text = selected && textToCopy(this.#flow.sections, selected);
    if (!text || !event.clipboardData) return;
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  }

  #endFlash(): void {
    clearTimeout(this.#flash?.timer);
    this.#flash?.erase();
    this.#flash = undefined;
  }

  #invalidateMarks(): void {
    this.#marksAreStale = true;
    this.#scheduleLayout();
  }

  #repaintMarks(): void {
    if (!this.#marksAreStale) return;
    this.#marksAreStale = false;
    if (!this.#marks.repaint()) this.#invalidateMarks();
    // The words may be yet to come.
    else if (this.#shown) this.#options.onMarksLost?.(this.#shown.streaming ? [] : this.#marks.lost);
    if (!this.#flash) return;
    this.#flash.erase();
    this.#flash.erase = paint("flash", nodesOf(this.#flash.passage, this.#flash.words));
  }

  /** Everything that reads the layout waits for the next frame, so that many changes cost one. */
  #scheduleLayout(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      const boxes = this.markBoxes();
      focusableWhereScrolling(this.#root);
      if (this.#flow.sections.length > 1) this.#fitGuessesToWidth();
      const summary = JSON.stringify([...boxes]);
      if (summary === this.#reportedBoxes) return;
      this.#reportedBoxes = summary;
      this.#options.onMarksLaidOut?.(boxes);
    });
  }

  #fitGuessesToWidth(): void {
    const characters = this.#root.clientWidth / (Number.parseFloat(getComputedStyle(this.#root).fontSize) * CHARACTER_WIDTH);
    if (characters > 0) this.#root.style.setProperty("--doc-line-length", String(Math.ceil(characters)));
  }
}

function progressOf(result: QuizResult | undefined): number {
  return result ? result.attempts + Number(result.revealed) / 2 : 0;
}

/** The browser's selection, if it starts or ends in a document and holds any words. */
export function currentSelection(): DocumentSelection | null {
  const selected = selectedPoints();
  if (!selected) return null;
  const viewAt = (point: typeof selected.start) => [...views].find(([root]) => holds(root, point))?.[1];
  const [from, to] = selected.backward ? [selected.end, selected.start] : [selected.start, selected.end];
  return (viewAt(from) ?? viewAt(to))?.selection() ?? null;
}
