import { signal } from "@preact/signals";
import type { Card } from "../model/card";
import type { TextTarget } from "../model/marks";
import type { Mode } from "../model/view";
import { type BodyView, scrollerAround } from "./body-view";

/** A mark, by its branch's id, or words. */
export type Landing = string | TextTarget;

/** Whether the canvas or the reader is on show, the bodies that are in it, and how they are scrolled. */
export class Display {
  readonly mode = signal<Mode>("canvas");
  /** The bodies now in the DOM. */
  readonly bodies = new Map<Card, BodyView>();
  /** By the card at the head of each pane. */
  readonly readerScrolls = new WeakMap<Card, number>();
  /** Taken up by its card as soon as that is on screen. */
  readonly landing = signal<{ card: Card; target: Landing; mode: Mode } | undefined>(undefined);
  /** Counts scrolls and drags, which move edges without changing the hole. */
  readonly drawVersion = signal(0);

  redraw(): void {
    this.drawVersion.value = this.drawVersion.peek() + 1;
  }

  isMarkInSight(card: Card, id: string): boolean {
    const [host, mark] = [this.bodies.get(card)?.host, card.markBoxes.peek().get(id)];
    const frame = scrollerAround(host)?.getBoundingClientRect();
    const top = host && mark && host.getBoundingClientRect().top + mark.y;
    return frame !== undefined && top !== undefined && top >= frame.top && top <= frame.bottom;
  }

  scrollOf(card: Card): number {
    return this.mode.peek() === "reader" ? (this.readerScrolls.get(card) ?? 0) : card.scrollTop;
  }

  /** A card takes up its scroll position by itself only as its body is first drawn. */
  scrollTo(card: Card, top: number): void {
    if (this.mode.peek() === "reader") this.readerScrolls.set(card, top);
    else card.scrollTop = top;
    scrollerAround(this.bodies.get(card)?.host)?.scrollTo({ top, behavior: "instant" });
  }
}
