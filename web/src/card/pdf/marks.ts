import { pdfPosition } from "../../model/anchoring/pdf";
import { contains } from "../../model/layout/geometry";
import type { Mark, MarkBox } from "../../model/marks";
import { element, scaleOf } from "../../ui/dom";
import { type Area, areaOf, cover, onScreen, pointOn } from "./areas";
import type { Page } from "./page";
import type { Pages } from "./pages";

interface Patch {
  mark: Mark;
  page: Page;
  area: Area;
  element: HTMLElement;
}

/** The height of the strip along a region's top, where its pin and edge attach. */
const REGION_HEAD = 20;
const FLASH_MS = 1600;

/** Keeps marks on a PDF's pages. They need a page's shape only, never its picture or text. */
export class PdfMarks {
  readonly #pages: Pages;
  #patches: Patch[] = [];
  #marks: readonly Mark[] = [];
  /** Resolves once the marks last set are on their pages. */
  placed: Promise<void> = Promise.resolve();

  constructor(pages: Pages) {
    this.#pages = pages;
  }

  set(marks: readonly Mark[]): Promise<void> {
    this.#marks = marks;
    const pages = marks.flatMap(({ anchor }) => anchor?.pdf?.fragments.map(({ page }) => this.#pages.all[page - 1]) ?? []);
    return (this.placed = Promise.allSettled(pages.map((page) => page?.measure())).then(() => this.#paint()));
  }

  /** By mark id, in reading order. */
  boxes(host: HTMLElement): Map<string, MarkBox> {
    const [frame, scale] = [host.getBoundingClientRect(), scaleOf(host)];
    const unscaled = (length: number) => Math.round(length / scale);
    const boxes = new Map<string, MarkBox>();
    for (const { mark, page, area } of this.#patches) {
      if (boxes.has(mark.id)) continue;
      const rect = onScreen(page.element.getBoundingClientRect(), area);
      const [x, y] = [unscaled(rect.x - frame.x), unscaled(rect.y - frame.y)];
      boxes.set(mark.id, { x, y, width: unscaled(rect.width), height: Math.min(unscaled(rect.height), REGION_HEAD) });
    }
    return boxes;
  }

  /** Smallest first. */
  at(clientX: number, clientY: number): string[] {
    const page = this.#pages.at(clientY);
    const point = pointOn(page.element.getBoundingClientRect(), clientX, clientY);
    return this.#patches
      .filter((patch) => patch.page === page && contains(patch.area, point))
      .toSorted((a, b) => a.area.w * a.area.h - b.area.w * b.area.h)
      .map(({ mark }) => mark.id);
  }

  async reveal(id: string): Promise<void> {
    await this.placed;
    const patches = this.#patches.filter(({ mark }) => mark.id === id);
    if (patches[0]) this.#pages.show(patches[0].page, patches[0].area);
    for (const patch of patches) patch.element.animate({ boxShadow: ["0 0 0 6px #f4ba3299", "0 0 0 0 #f4ba3200"] }, FLASH_MS);
  }

  #paint(): void {
    for (const patch of this.#patches) patch.element.remove();
    this.#patches = this.#marks
      .flatMap((mark) => (mark.anchor?.pdf ? [{ mark, pdf: mark.anchor.pdf }] : []))
      .toSorted((a, b) => pdfPosition(a.pdf) - pdfPosition(b.pdf))
      .flatMap(({ mark, pdf }) =>
        pdf.fragments.flatMap(({ page: number, quads }) => {
          const page = this.#pages.all[number - 1];
          const viewport = page?.viewport;
          if (!viewport) return [];
          return quads.map((quad) => {
            const area = areaOf(viewport, quad);
            const patch = cover(element("div", "pdf-mark"), area);
            Object.assign(patch.dataset, { mark: mark.id, shape: pdf.kind, kind: mark.kind, colour: mark.colour ?? "plain", active: mark.active ?? false });
            page.element.append(patch);
            return { mark, page, area, element: patch };
          });
        }),
      );
  }
}
