import type { Anchor, CheckResult } from "../../api/types";
import type { Description } from "./selection";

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

export interface DocumentSelection extends Description {
  view: BodyView;
  host: HTMLElement;
}

export interface DocumentOptions {
  /** What relative links and images resolve against. */
  baseUrl?: string | undefined;
  /** Where an `asset:` image is, or undefined while the hole lacks it. */
  assetUrl?: ((name: string) => string | undefined) | undefined;
  /** Remembered results, by block id. */
  checks?: Readonly<Record<string, CheckResult>> | undefined;
  onCheck?: ((blockId: string, result: CheckResult) => void) | undefined;
  /** Makes a move to a heading or a footnote, so that it can be undone. */
  jump?: ((move: () => void) => void) | undefined;
  /** Called for a link such as `#card=ID&text=WORDS`. */
  onCardLink?: ((nodeId: string, words: TextTarget | undefined) => void) | undefined;
  /** Called when a mark has moved, appeared or gone. A mark whose words were not found has no box. */
  onMarksLaidOut?: ((boxes: ReadonlyMap<string, MarkBox>) => void) | undefined;
  /** Called with the ids of the marks whose words are not in the text, each time that all have been looked for. */
  onMarksLost?: ((ids: string[]) => void) | undefined;
}

export interface Mark {
  id: string;
  selectedText: string;
  /** Without one, the mark is found by its words. */
  anchor?: Anchor | undefined;
  kind: "ask" | "note" | "draft";
  active?: boolean | undefined;
}

/** A mark's first line, in unscaled pixels from the top left of the host's scrollable content. */
export interface MarkBox {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Words to land on, and the markdown line (from 0) where they are expected. */
export interface TextTarget {
  text: string;
  line?: number | undefined;
  /** For a return to where one was: how far below the top of the scroller the words were. They are not flashed. */
  top?: number | undefined;
}
