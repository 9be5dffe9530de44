import type { SearchHit } from "../api/types";
import { type Camera, parseCamera } from "./layout/camera";
import type { Point } from "./layout/geometry";
import type { TextTarget } from "./marks";

export type Mode = "canvas" | "reader";

/** Where the person is in a hole. The first four fields are also those of imported holes. */
export interface View {
  mode: Mode;
  node_id?: string;
  /** How far the reader is scrolled. */
  scroll: number;
  view?: Camera;
  /** In the reader: the document, how far it is scrolled, and the answer beside it. */
  source?: string | undefined;
  sourceScroll?: number | undefined;
  answer?: string | undefined;
  /** Where the current card was on the canvas, so that the camera can follow it if it moves. */
  at?: Point | undefined;
  /** How far cards on the canvas are scrolled, by id. */
  scrolls: Record<string, number>;
  /** Whether each PDF shows its text, and the place among its pages, by id. */
  pdfs: Record<string, { text: boolean; place?: number | undefined; zooms?: Partial<Record<Mode, number>> | undefined }>;
  /** The window's width. The camera and the scroll positions mean little at a very different one. */
  width?: number | undefined;
  /** What the current card is scrolled to, which holds at any width and whatever heights are guessed. */
  words?: TextTarget | undefined;
}

/** A stored view may come from anywhere, so it is checked field by field. */
export function parseView(stored: unknown): View | undefined {
  if (typeof stored !== "object" || stored === null) return undefined;
  const { mode, node_id, scroll, view, source, sourceScroll, answer, at, scrolls, pdfs, width, words } = stored as Partial<View>;
  return {
    mode: mode === "reader" ? "reader" : "canvas",
    node_id: typeof node_id === "string" ? node_id : undefined,
    scroll: Number(scroll) || 0,
    view: parseCamera(view),
    source: typeof source === "string" ? source : undefined,
    sourceScroll: Number(sourceScroll) || 0,
    answer: typeof answer === "string" ? answer : undefined,
    at: at && Number.isFinite(at.x) && Number.isFinite(at.y) ? { x: at.x, y: at.y } : undefined,
    scrolls: Object.fromEntries(Object.entries(scrolls ?? {}).filter(([, top]) => Number.isFinite(top))),
    pdfs: Object.fromEntries(
      Object.entries(pdfs ?? {}).map(([id, pdf]) => [id, { text: pdf?.text === true, place: Number(pdf?.place) || undefined, zooms: pdf?.zooms }]),
    ),
    width: Number(width) || undefined,
    words: parseWords(words),
  };
}

function parseWords(stored: unknown): TextTarget | undefined {
  const { text, line, page, top } = (stored ?? {}) as Partial<TextTarget>;
  if (typeof text !== "string") return undefined;
  return { text, line: Number(line) || 0, page: Number(page) || undefined, top: Number.isFinite(top) ? top : undefined };
}

/** The words that a view made for a library passage asks to land on. */
export function parseReveal(stored: unknown): TextTarget | undefined {
  return parseWords((stored as { reveal?: unknown } | undefined)?.reveal);
}

/** The query that leads to a card, and optionally to words in it. */
export function cardQuery(cardId: string, mode: Mode, words?: TextTarget): string {
  const query = new URLSearchParams({ [mode === "reader" ? "read" : "card"]: cardId });
  if (words?.text) query.set("find", words.text);
  if (words?.page) query.set("page", String(words.page));
  if (words?.line !== undefined) query.set("line", String(words.line));
  return `?${query}`;
}

export function parseCardQuery(search: string) {
  const query = new URLSearchParams(search);
  const [read, text, line] = [query.get("read"), query.get("find"), query.get("line")];
  const cardId = read ?? query.get("card");
  if (cardId === null) return undefined;
  const mode: Mode = read === null ? "canvas" : "reader";
  const page = Number(query.get("page")) || undefined;
  return { cardId, mode, words: text || page ? { text: text ?? "", line: line === null ? undefined : Number(line), page } : undefined };
}

/** The words to land on, unless only the title or the question matched. */
export function wordsOf({ matched, line }: SearchHit): TextTarget | undefined {
  return line === undefined ? undefined : { text: matched, line };
}
