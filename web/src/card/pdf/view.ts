import { signal } from "@preact/signals";
import type { PageViewport } from "pdfjs-dist";
import type { PdfFile } from "../../api/pdf-file";
import type { Mark, MarkBox, TextTarget } from "../../model/marks";
import { type BodyView, type DocumentSelection, scrollerAround } from "../../state/body-view";
import { scaleOf } from "../../ui/dom";
import { showError, showToast } from "../../ui/toasts";
import { attachBoxDrag } from "./box-drag";
import { type Destination, placeOf } from "./contents";
import { Finder } from "./finder";
import { FoundWords } from "./found-words";
import { type PointedLink, showLinks } from "./links";
import { PdfMarks } from "./marks";
import { Pages, type Place } from "./pages";
import { describeRegion, describeWords, steadySelection } from "./selection";

/** A pinch reports many times a second. */
const ZOOM_STEP_MS = 180;
/** Enough of a line to find it in the text. */
const TELLING_CHARS = 30;

interface PdfOptions {
  /** What scrolls the pages. */
  scroller: HTMLElement;
  onScrolled: (place: Place) => void;
  jump: (move: () => void) => void;
  onMarksLaidOut: (boxes: ReadonlyMap<string, MarkBox>) => void;
  onRegion: (selection: DocumentSelection) => void;
  /** A pinch in the reader, or a turn of the wheel with Ctrl. */
  onZoom: (step: 1 | -1) => void;
}

/** Shows a PDF's pages inside `host`, as `DocumentView` does markdown. */
export class PdfView implements BodyView {
  readonly host: HTMLElement;
  readonly file: PdfFile;
  readonly pages: Pages;
  readonly finder: Finder;
  /** The number of the page that is most in view. */
  readonly page = signal(1);
  /** The link within the file that the pointer or the focus is on. */
  readonly pointed = signal<PointedLink | undefined>(undefined);
  readonly #marks: PdfMarks;
  readonly #found: FoundWords;
  readonly #options: PdfOptions;
  readonly #listening = new AbortController();
  #reportedBoxes = "";

  constructor(host: HTMLElement, file: PdfFile, firstPage: PageViewport, options: PdfOptions) {
    this.host = host;
    this.file = file;
    this.#options = options;
    this.pages = new Pages(file, firstPage, host, options.scroller, {
      onScrolled: (place, page) => {
        this.page.value = page;
        options.onScrolled(place);
      },
      onLaidOut: () => this.#reportMarks(),
      onTextShown: (page) => {
        this.finder.paint(page);
        // A page whose links cannot be read has none.
        showLinks(page, (destination) => this.follow(destination, { offersWayBack: true }), this.pointed).catch(() => undefined);
      },
    });
    this.#marks = new PdfMarks(this.pages);
    this.#found = new FoundWords(this.pages);
    this.finder = new Finder(file, this.pages);

    const { signal: untilDestroyed } = this.#listening;
    steadySelection(this.pages.root, untilDestroyed);
    this.pages.root.addEventListener("pointerdown", () => this.#found.clear(), { signal: untilDestroyed });
    let zoomedAt = 0;
    const zoomByWheel = (event: WheelEvent) => {
      if (!event.ctrlKey || !host.closest(".reader")) return;
      event.preventDefault();
      if (event.timeStamp - zoomedAt < ZOOM_STEP_MS) return;
      zoomedAt = event.timeStamp;
      options.onZoom(event.deltaY < 0 ? 1 : -1);
    };
    host.addEventListener("wheel", zoomByWheel, { signal: untilDestroyed, passive: false });
    attachBoxDrag(
      this.pages,
      (page, area) => void this.pages.showText(page).then(() => options.onRegion({ ...describeRegion(page, area), view: this, host })),
      untilDestroyed,
    );
  }

  jumpTo(place: Place): void {
    this.#options.jump(() => this.pages.goTo(place));
  }

  follow(destination: Destination, { offersWayBack = false } = {}): void {
    this.pointed.value = undefined;
    const [from, page] = [this.pages.place, this.page.peek()];
    placeOf(this.file.document, destination).then((place) => {
      this.jumpTo(place);
      this.#options.scroller.focus({ preventScroll: true });
      if (offersWayBack) showToast(`You came from page ${page}.`, { label: "Go back", run: () => this.pages.goTo(from) });
    }, showError);
  }

  setMarks(marks: readonly Mark[]): void {
    void this.#marks.set(marks).then(() => this.#reportMarks());
  }

  marksAt(clientX: number, clientY: number): string[] {
    return this.#marks.at(clientX, clientY);
  }

  reveal(target: string | TextTarget): void {
    void (typeof target === "string" ? this.#marks.reveal(target) : this.#found.show(target));
  }

  /** What the text version is to land on, for the same place. */
  wordsInView(): TextTarget | undefined {
    const { place, all } = this.pages;
    const { top } = this.pages.window();
    const isTelling = (run: HTMLElement) => run.textContent.length >= TELLING_CHARS && run.getBoundingClientRect().top >= top;
    // Only the foot of a page may be left in view.
    const page = all[Math.floor(place) - 1]?.runs.some(isTelling) || place % 1 < 0.8 ? place : Math.min(Math.ceil(place), all.length);
    const line = all[Math.floor(page) - 1]?.runs.find(isTelling);
    const under = (top - (scrollerAround(this.host)?.getBoundingClientRect().top ?? 0)) / scaleOf(this.host);
    return place > 1 ? { text: line?.textContent.replace(/\S*-$/, "") ?? "", page, top: under } : undefined;
  }

  selection(): DocumentSelection | undefined {
    const selection = getSelection();
    if (selection?.type !== "Range") return undefined;
    if (!this.host.contains(selection.anchorNode) && !this.host.contains(selection.focusNode)) return undefined;
    const description = describeWords(this.pages.withText, selection.getRangeAt(0));
    return description && { ...description, view: this, host: this.host };
  }

  destroy(): void {
    this.#listening.abort();
    void this.finder.find("");
    this.pages.destroy();
  }

  #reportMarks(): void {
    if (this.#listening.signal.aborted) return;
    const boxes = this.#marks.boxes(this.host);
    const summary = JSON.stringify([...boxes]);
    if (summary !== this.#reportedBoxes) this.#options.onMarksLaidOut(boxes);
    this.#reportedBoxes = summary;
  }
}
