import { signal } from "@preact/signals";
import type { PageViewport } from "pdfjs-dist";
import type { PdfFile } from "../../api/pdf-file";
import type { Mark, MarkBox, TextTarget } from "../../model/marks";
import type { BodyView, DocumentSelection } from "../../state/body-view";
import { showError, showToast } from "../../ui/toasts";
import { attachBoxDrag } from "./box-drag";
import { type Destination, placeOf } from "./contents";
import { Finder } from "./finder";
import { showLinks } from "./links";
import { PdfMarks } from "./marks";
import { Pages, type Place } from "./pages";
import { describeRegion, describeWords, steadySelection } from "./selection";

interface PdfOptions {
  /** What scrolls the pages. */
  scroller: HTMLElement;
  onScrolled: (place: Place) => void;
  jump: (move: () => void) => void;
  onMarksLaidOut: (boxes: ReadonlyMap<string, MarkBox>) => void;
  onRegion: (selection: DocumentSelection) => void;
}

/** Shows a PDF's pages inside `host`, as `DocumentView` does markdown. */
export class PdfView implements BodyView {
  readonly host: HTMLElement;
  readonly file: PdfFile;
  readonly pages: Pages;
  readonly finder: Finder;
  /** The number of the page that is most in view. */
  readonly page = signal(1);
  readonly #marks: PdfMarks;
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
        showLinks(page, (destination) => this.follow(destination, { offersWayBack: true })).catch(() => undefined);
      },
    });
    this.#marks = new PdfMarks(this.pages);
    this.finder = new Finder(file, this.pages);

    const { signal: untilDestroyed } = this.#listening;
    steadySelection(this.pages.root, untilDestroyed);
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

  /** Words are landed on in the text version, so only a mark's id counts here. */
  reveal(target: string | TextTarget): void {
    if (typeof target === "string") void this.#marks.reveal(target);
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
