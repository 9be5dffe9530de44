import type { Anchor, Colour } from "../api/types";

export interface Mark {
  id: string;
  selectedText: string;
  /** Without one, the mark is found by its words. */
  anchor?: Anchor | undefined;
  kind: "ask" | "note" | "draft";
  /** Of a highlight. */
  colour?: Colour | undefined;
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
  /** In a PDF, the page that has them. */
  page?: number | undefined;
  /** For a return to where one was: how far below the top of the scroller the words were. They are not flashed. */
  top?: number | undefined;
  /** The words stay marked until the person clicks, as they are to be compared with a claim. */
  stays?: boolean | undefined;
}
