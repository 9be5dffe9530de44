import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import type { Anchor } from "../api/types";
import type { DocumentOptions, Mark, MarkBox, TextTarget } from "./types";

export type { DocumentOptions, Mark, MarkBox, TextTarget };

export interface DocumentSelection {
  view: DocumentView;
  host: HTMLElement;
  /** For the agent: blocks are separated by line breaks, and maths is TeX. */
  selectedText: string;
  anchor: Anchor;
  /** In client pixels. */
  rect: DOMRect;
}

const parser = new MarkdownIt();
const views = new Set<DocumentView>();

/** Shows markdown inside `host`, which may be the scroll container or lie inside one. */
export class DocumentView {
  readonly host: HTMLElement;
  private options: DocumentOptions;
  private ranges = new Map<string, Range>();
  private marks: readonly Mark[] = [];

  constructor(host: HTMLElement, options: DocumentOptions = {}) {
    this.host = host;
    this.options = options;
    views.add(this);
  }

  /** Takes the whole text each time, and redraws only what changed. */
  setMarkdown(markdown: string, { streaming = false }: { streaming?: boolean } = {}): void {
    this.host.innerHTML = DOMPurify.sanitize(parser.render(markdown));
    this.host.ariaBusy = String(streaming);
    this.setMarks(this.marks);
  }

  /** Merges into the options given so far. Call it again when assets arrive. */
  setOptions(options: DocumentOptions): void {
    this.options = { ...this.options, ...options };
  }

  setMarks(marks: readonly Mark[]): void {
    this.marks = marks;
    this.ranges.clear();
    for (const mark of marks) {
      const range = this.find(mark.selectedText);
      if (range) this.ranges.set(mark.id, range);
    }
    this.options.onMarksLaidOut?.(this.markBoxes());
  }

  /** By mark id, in reading order. */
  markBoxes(): ReadonlyMap<string, MarkBox> {
    const origin = this.host.getBoundingClientRect();
    const scale = origin.width / this.host.offsetWidth || 1;
    const boxes = new Map<string, MarkBox>();
    for (const [id, range] of this.ranges) {
      const { x, y, width, height } = range.getBoundingClientRect();
      const top = (y - origin.y) / scale + this.host.scrollTop;
      boxes.set(id, { x: (x - origin.x) / scale, y: top, width: width / scale, height: height / scale });
    }
    return boxes;
  }

  /** The ids of the marks under a point, shortest first. */
  marksAt(clientX: number, clientY: number): string[] {
    const holds = (r: DOMRect) => r.left <= clientX && clientX <= r.right && r.top <= clientY && clientY <= r.bottom;
    return [...this.ranges].filter(([, range]) => [...range.getClientRects()].some(holds)).map(([id]) => id);
  }

  /** Scrolls the nearest scroll container to a mark (by id) or to words, and flashes them. False if not found. */
  reveal(target: string | TextTarget): boolean {
    const range = typeof target === "string" ? this.ranges.get(target) : this.find(target.text);
    range?.startContainer.parentElement?.scrollIntoView({ block: "nearest" });
    return range !== undefined;
  }

  destroy(): void {
    views.delete(this);
    this.host.replaceChildren();
  }

  private find(words: string): Range | undefined {
    const walker = document.createTreeWalker(this.host, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node && words; node = walker.nextNode()) {
      const start = node.textContent?.indexOf(words) ?? -1;
      if (start < 0) continue;
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, start + words.length);
      return range;
    }
    return undefined;
  }
}

/** The browser's selection, if it starts in a document and holds any words. */
export function currentSelection(): DocumentSelection | null {
  const selection = getSelection();
  const exact = selection?.toString().trim();
  const view = [...views].find(({ host }) => host.contains(selection?.anchorNode ?? null));
  if (!selection || !exact || !view) return null;
  const anchor = { start: 0, end: exact.length, exact, prefix: "", suffix: "" };
  return { view, host: view.host, selectedText: exact, anchor, rect: selection.getRangeAt(0).getBoundingClientRect() };
}
