import type { Anchor } from "../api/types";
import type { Mark, TextTarget } from "../model/marks";

/** What a card needs of its body, be that markdown or a PDF's pages. */
export interface BodyView {
  readonly host: HTMLElement;
  setMarks(marks: readonly Mark[]): void;
  marksAt(clientX: number, clientY: number): string[];
  reveal(target: string | TextTarget): void;
  selection(): DocumentSelection | undefined;
  /** What `reveal` would take to come back to a block. */
  wordsAt?(block: Element): TextTarget | undefined;
  destroy(): void;
}

export interface Description {
  /** For the agent: blocks are parted by line breaks, cells by tabs, and maths is TeX. */
  selectedText: string;
  anchor: Anchor;
  /** In client pixels. */
  rect: DOMRect;
}

export interface DocumentSelection extends Description {
  view: BodyView;
  host: HTMLElement;
}

/** What scrolls a card's body: the card on the canvas, or the reader. */
export function scrollerAround(host: Element | null | undefined): HTMLElement | undefined {
  return host?.closest<HTMLElement>(".card-scroll, .reader") ?? undefined;
}

/** The first block of a body that has not been scrolled past. */
export function firstBlockInView(host: Element): Element | undefined {
  const frame = scrollerAround(host);
  if (!frame) return undefined;
  const bars = Array.from(frame.querySelectorAll(".reader-top, .pdf-bar"), (bar) => bar.getBoundingClientRect().bottom);
  const top = Math.max(frame.getBoundingClientRect().top, ...bars);
  const blocks = [...host.querySelectorAll("p, li, td, pre, h1, h2, h3, h4, .pdf-text > span")];
  const at = blocks.findIndex((block) => block.getBoundingClientRect().top >= top);
  // One that began above may fill the whole frame.
  const isBelow = at > 0 && blocks[at]!.getBoundingClientRect().top >= frame.getBoundingClientRect().bottom;
  return blocks.at(isBelow ? at - 1 : at);
}

/** Undefined at the top of a card, and on a PDF's pages. */
export function wordsInView(body: BodyView | undefined): TextTarget | undefined {
  const block = body?.wordsAt && scrollerAround(body.host)?.scrollTop ? firstBlockInView(body.host) : undefined;
  return block && body?.wordsAt?.(block);
}
