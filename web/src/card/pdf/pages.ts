import type { PageViewport } from "pdfjs-dist";
import type { PdfFile } from "../../api/pdf-file";
import { afterPaint } from "../../ui/after-paint";
import { element, scaleOf } from "../../ui/dom";
import { type Area, onScreen } from "./areas";
import { Page } from "./page";

/** Pages drawn beyond those in view, each way. */
const SPARE_PAGES = 1;
/** A zoom or a resize has to rest this long before the pages are drawn again. */
const SETTLE_MS = 150;
/** Left between the toolbar and a page that is gone to. */
const HEADROOM = 8;

/** A page's number, plus how far down that page. */
export type Place = number;

interface PagesEvents {
  onScrolled: (place: Place, page: number) => void;
  /** Pages have moved or changed size. */
  onLaidOut: () => void;
  onTextShown: (page: Page) => void;
}

/** The column of pages. Only those near the scroller's window take any memory to speak of. */
export class Pages {
  readonly root = element("div", "pdf-pages");
  readonly all: readonly Page[];
  /** Where the top of the scroller's window is. */
  place: Place = 1;
  readonly #scroller: HTMLElement;
  readonly #events: PagesEvents;
  readonly #live = new Set<Page>();
  readonly #listening = new AbortController();
  readonly #resizes = new ResizeObserver(() => this.#resized());
  #frame = 0;
  /** That at which `place` was taken. */
  #width = 0;
  #settling: ReturnType<typeof setTimeout> | undefined;

  constructor(file: PdfFile, first: PageViewport, host: HTMLElement, scroller: HTMLElement, events: PagesEvents) {
    this.#scroller = scroller;
    this.#events = events;
    this.all = Array.from({ length: file.document.numPages }, (_, index) => new Page(file, index + 1));
    this.root.style.setProperty("--page-shape", `${first.width} / ${first.height}`);
    this.root.append(...this.all.map((page) => page.element));
    host.append(this.root);

    const { signal } = this.#listening;
    scroller.addEventListener("scroll", () => this.#schedule(), { signal, passive: true });
    visualViewport?.addEventListener("resize", () => this.sharpen(), { signal });
    this.#resizes.observe(this.root);
    this.#resizes.observe(scroller);
  }

  /** Those that have their text laid out, in order. */
  get withText(): Page[] {
    return [...this.#live].filter((page) => page.runs.length > 0).toSorted((a, b) => a.number - b.number);
  }

  /** The page at a height on the screen, or the nearest. */
  at(clientY: number): Page {
    let [low, high] = [0, this.all.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.all[middle]!.element.getBoundingClientRect().bottom < clientY) low = middle + 1;
      else high = middle;
    }
    return this.all[low]!;
  }

  goTo(place: Place): void {
    if (!this.root.isConnected) return;
    const page = this.all[Math.min(Math.floor(place), this.all.length) - 1] ?? this.all[0]!;
    const { top, height } = page.element.getBoundingClientRect();
    this.#scrollBy(place <= 1 ? -this.#scroller.scrollHeight * scaleOf(this.root) : top + (place % 1) * height - this.window().top);
  }

  /** Scrolls to a part of a page, unless it is well in view. */
  show(page: Page, area: Area): void {
    const [view, part] = [this.window(), onScreen(page.element.getBoundingClientRect(), area)];
    if (part.left < view.left || part.left > view.right - view.width / 4) this.#scroller.scrollLeft += (part.left - view.left - view.width / 8) / scaleOf(this.root);
    if (part.top >= view.top && part.bottom <= view.bottom - view.height / 10) return;
    this.#scrollBy(part.top - view.top - Math.max(0, view.height - part.height) * 0.3);
  }

  /** Call when the pages may be shown at another size. */
  sharpen(): void {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#settling = undefined;
      this.update();
    }, SETTLE_MS);
  }

  update(): void {
    const [before, width] = [this.#width, this.root.offsetWidth];
    this.#width = width;
    if (before > 0 && width > 0 && width !== before) {
      this.#scroller.scrollLeft = (this.#scroller.scrollWidth - this.#scroller.clientWidth) / 2;
      return this.goTo(this.place);
    }
    const view = this.window();
    const [first, last] = [this.at(view.top), this.at(view.bottom)];
    const inView = this.all.slice(first.number - 1, last.number);
    const near = this.all.slice(Math.max(0, first.number - 1 - SPARE_PAGES), last.number + SPARE_PAGES);
    for (const page of this.#live) if (!near.includes(page)) this.#drop(page);

    const pixels = Math.round(this.root.getBoundingClientRect().width * devicePixelRatio * (visualViewport?.scale ?? 1));
    const drawn = inView.map((page) => this.#fill(page, pixels));
    // The spare pages wait their turn, and are not worth a zoomed picture.
    void Promise.all(drawn).then(() => {
      if (this.#listening.signal.aborted || this.#frame || this.at(this.window().top) !== first) return;
      const modest = Math.min(pixels, Math.round(this.root.offsetWidth * devicePixelRatio));
      for (const page of near) if (!page.isDrawn) void this.#fill(page, modest);
    });

    const { top, height } = first.element.getBoundingClientRect();
    this.place = first.number + Math.min(Math.max((view.top - top) / height, 0), 0.999);
    const isAtEnd = this.#scroller.scrollTop > 0 && last === this.all.at(-1) && last.element.getBoundingClientRect().bottom <= view.bottom;
    this.#events.onScrolled(this.place, (isAtEnd ? last : this.at(view.top + Math.min(view.height, height) / 3)).number);
  }

  async showText(page: Page): Promise<void> {
    this.#live.add(page);
    await page.showText();
    this.#events.onTextShown(page);
  }

  destroy(): void {
    this.#listening.abort();
    this.#resizes.disconnect();
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#settling);
    for (const page of this.#live) page.dropPicture();
    this.#live.clear();
    this.root.remove();
  }

  async #fill(page: Page, pixels: number): Promise<void> {
    this.#live.add(page);
    if (!page.isDrawn || !this.#settling) page.draw(pixels);
    // Its text, and the pages after it, would hold up the picture.
    await page.drawn;
    if (!page.textLayer) await afterPaint();
    if (page.isDrawn && !page.textLayer) await this.showText(page);
  }

  /** Words that are selected stay, so that a selection can run over many pages. */
  #drop(page: Page): void {
    page.dropPicture();
    const selection = getSelection();
    if (page.textLayer && selection?.type === "Range" && selection.containsNode(page.textLayer, true)) return;
    page.dropText();
    this.#live.delete(page);
  }

  /** The part of the scroller that the toolbar leaves free, on the screen. */
  window(): DOMRect {
    const { left, top, width, height } = this.#scroller.getBoundingClientRect();
    const bar = this.#scroller.querySelector<HTMLElement>(".pdf-bar");
    const barBottom = bar ? Number.parseFloat(getComputedStyle(bar).top) + bar.offsetHeight : 0;
    const covered = (barBottom + HEADROOM) * scaleOf(this.root);
    return new DOMRect(left, top + covered, width, height - covered);
  }

  #scrollBy(screenPixels: number): void {
    this.#scroller.scrollBy({ top: screenPixels / scaleOf(this.root), behavior: "instant" });
    this.update();
  }

  #resized(): void {
    for (const page of this.#live) page.fitText();
    this.#events.onLaidOut();
    this.sharpen();
    // Before the frame is painted at the wrong place.
    if (this.#width > 0 && this.#width !== this.root.offsetWidth) this.update();
    else this.#schedule();
  }

  #schedule(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.update();
    });
  }
}
