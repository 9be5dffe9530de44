import type { QuizResult } from "../../api/types";
import type { Link } from "../../model/markdown/links";
import type { MarkBox } from "../../model/marks";
import type { Chip } from "./blocks/drawing";

export interface DocumentOptions {
  /** What relative links and images resolve against. */
  baseUrl?: string | undefined;
  /** Where an `asset:` image is, or undefined while the hole lacks it. */
  assetUrl?: ((name: string) => string | undefined) | undefined;
  /** Remembered results, by block id. */
  quizzes?: Readonly<Record<string, QuizResult>> | undefined;
  onQuiz?: ((blockId: string, result: QuizResult) => void) | undefined;
  /** Makes a move to a heading or a footnote, so that it can be undone. */
  jump?: ((move: () => void) => void) | undefined;
  /** What a citation's chip says. Pass it again when that changes. */
  chipOf?: ((citation: Link) => Chip) | undefined;
  /** The text is one file's code, so its lines are numbered. */
  isListing?: boolean | undefined;
  /** The hole has a folder, so `src/main.rs:12` is a link. */
  linksFiles?: boolean | undefined;
  /** Called for a link that stays in Rabbithole. */
  onLink?: ((link: Link, from: Element, isByTouch: boolean) => void) | undefined;
  /** Called as the pointer or the focus comes to a citation, and with nothing as it leaves. */
  onPeek?: ((peek?: { link: Link; from: Element }) => void) | undefined;
  /** Called when a mark has moved, appeared or gone. A mark whose words were not found has no box. */
  onMarksLaidOut?: ((boxes: ReadonlyMap<string, MarkBox>) => void) | undefined;
  /** Called with the ids of the marks whose words are not in the text, each time that all have been looked for. */
  onMarksLost?: ((ids: string[]) => void) | undefined;
}
