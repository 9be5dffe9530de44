import type { PageViewport, PDFPageProxy, RenderTask } from "pdfjs-dist";
import type { PdfFile } from "../../api/pdf-file";
import { element } from "../../ui/dom";
import { messageOf } from "../../ui/errors";
import { readText } from "./text";

/** The largest canvas that every browser will draw on. */
const MOST_PIXELS = 16_000_000;

/** One page. It always holds its place, but has a picture and text only while it is near the screen. */
export class Page {
  readonly number: number;
  readonly element = element("div", "pdf-page");
  /** At scale 1. Until it is known, the page is taken to be shaped like the first. */
  viewport: PageViewport | undefined;
  /** One element for each of the page's text items, once they are laid out. */
  runs: readonly HTMLElement[] = [];
  readonly #file: PdfFile;
  #proxy: Promise<PDFPageProxy> | undefined;
  #canvas: HTMLCanvasElement | undefined;
  #drawing: RenderTask | undefined;
  /** Resolves once the picture last asked for is on show, or has been given up. */
  drawn = Promise.resolve();
  /** The width of the picture on show or under way. */
  #pixels = 0;
  #text: { layer: HTMLElement; ready: Promise<void> } | undefined;

  constructor(file: PdfFile, number: number) {
    this.#file = file;
    this.number = number;
    this.element.dataset.page = String(number);
  }

  async measure(): Promise<PageViewport> {
    const proxy = await this.#load();
    if (!this.viewport) {
      this.viewport = proxy.getViewport({ scale: 1 });
      this.element.style.aspectRatio = `${this.viewport.width} / ${this.viewport.height}`;
    }
    return this.viewport;
  }

  /** Draws it `pixels` wide. The old picture stays until the new one is whole. */
  draw(pixels: number): void {
    if (pixels !== this.#pixels) this.drawn = this.#paint(pixels);
  }

  async #paint(pixels: number): Promise<void> {
    this.#pixels = pixels;
    this.element.dataset.near = "";
    this.#drawing?.cancel();
    const canvas = element("canvas", "");
    try {
      const [proxy, { width, height }] = await Promise.all([this.#load(), this.measure()]);
      if (pixels !== this.#pixels) return;
      const viewport = proxy.getViewport({ scale: Math.min(pixels / width, Math.sqrt(MOST_PIXELS / (width * height))) });
      Object.assign(canvas, { width: Math.round(viewport.width), height: Math.round(viewport.height), ariaHidden: "true" });
      this.#drawing = proxy.render({ canvas, viewport });
      await this.#drawing.promise;
      if (pixels !== this.#pixels) return free(canvas);
      free(this.#canvas);
      this.element.prepend((this.#canvas = canvas));
      delete this.element.dataset.problem;
    } catch (error) {
      free(canvas);
      if (error instanceof this.#file.pdfjs.RenderingCancelledException) return;
      this.element.dataset.problem = `This page could not be drawn (${messageOf(error)}). Reload, or read the text version.`;
    }
  }

  get isDrawn(): boolean {
    return this.#pixels > 0;
  }

  /** Lays the page's words, unseen, over its picture. A page whose text cannot be read simply has none. */
  showText(): Promise<void> {
    if (!this.#text) {
      const layer = element("div", "pdf-text");
      this.#text = { layer, ready: this.#fill(layer).catch(() => undefined) };
    }
    return this.#text.ready;
  }

  async annotations() {
    return (await this.#load()).getAnnotations();
  }

  get textLayer(): HTMLElement | undefined {
    return this.#text?.layer;
  }

  fitText(): void {
    if (!this.viewport) return;
    const { width, userUnit } = this.viewport;
    const shown = Number.parseFloat(getComputedStyle(this.element).width);
    this.textLayer?.style.setProperty("--total-scale-factor", String((shown / width) * userUnit));
  }

  dropPicture(): void {
    delete this.element.dataset.near;
    this.#drawing?.cancel();
    free(this.#canvas);
    [this.#canvas, this.#drawing, this.#pixels] = [undefined, undefined, 0];
    void this.#proxy?.then((proxy) => proxy.cleanup(), () => undefined);
  }

  dropText(): void {
    for (const part of this.element.querySelectorAll(".pdf-text, .pdf-link, .pdf-match")) part.remove();
    [this.#text, this.runs] = [undefined, []];
  }

  #load(): Promise<PDFPageProxy> {
    return (this.#proxy ??= this.#file.document.getPage(this.number));
  }

  async #fill(container: HTMLElement): Promise<void> {
    const viewport = await this.measure();
    const textContentSource = await readText(await this.#load());
    if (this.textLayer !== container) return;
    const text = new this.#file.pdfjs.TextLayer({ container, viewport, textContentSource });
    await text.render();
    if (this.textLayer !== container) return;
    this.runs = text.textDivs;
    this.fitText();
    this.element.append(container);
  }
}

/** Safari keeps a canvas's memory until it has no size. */
function free(canvas: HTMLCanvasElement | undefined): void {
  if (canvas) Object.assign(canvas, { width: 0, height: 0 }).remove();
}
