// Which stored result belongs to which quiz. Agents reuse block ids, in a new version or even in one text.
import type { QuizResult } from "../../../api/types";
import { digest } from "../../../model/markdown/fences";
import type { Quiz } from "../../../model/markdown/quiz";

export function fingerprintOf({ question, options, answer }: Quiz): string {
  return digest(JSON.stringify([question, options, answer]));
}

/** Where a quiz's result is, or is to go: under its block's id, unless another quiz has that. */
export function resultKey(blockId: string, quiz: Quiz, resultOf: (key: string) => QuizResult | undefined): string {
  const ownKey = `${blockId}~${fingerprintOf(quiz)}`;
  const underId = resultOf(blockId);
  return resultOf(ownKey) || (underId && !isResultOf(quiz, underId)) ? ownKey : blockId;
}

/** A result without a fingerprint is judged by what it does say. */
function isResultOf(quiz: Quiz, { fingerprint, question, chosen, option, correct }: QuizResult): boolean {
  if (fingerprint !== undefined) return fingerprint === fingerprintOf(quiz);
  if (question === undefined) return true;
  return question === quiz.question && chosen === quiz.options[option] && correct === (option === quiz.answer);
}

/**
 * A result from the Node version does not name its question, and is about a card's first text. On a later
 * one it is given a fingerprint that no quiz has, so that it keeps its place and answers nothing.
 */
export function resultsFor(version: number, results: Record<string, QuizResult> | undefined) {
  if (version === 1 || !results) return results;
  const disowned = (result: QuizResult) => (result.question === undefined ? { fingerprint: "", ...result } : result);
  return Object.fromEntries(Object.entries(results).map(([key, result]) => [key, disowned(result)]));
}
