import type { QuizResult } from "../../api/types";
import type { MarkBox, TextTarget } from "../../model/marks";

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
  /** Called for a link such as `#card=ID&text=WORDS`. */
  onCardLink?: ((cardId: string, words: TextTarget | undefined) => void) | undefined;
  /** Called when a mark has moved, appeared or gone. A mark whose words were not found has no box. */
  onMarksLaidOut?: ((boxes: ReadonlyMap<string, MarkBox>) => void) | undefined;
  /** Called with the ids of the marks whose words are not in the text, each time that all have been looked for. */
  onMarksLost?: ((ids: string[]) => void) | undefined;
}
