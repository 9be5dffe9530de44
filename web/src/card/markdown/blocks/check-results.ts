// Which stored result belongs to which quiz. Agents reuse block ids, in a new version or even in one text.
import type { CheckResult } from "../../../api/types";
import type { Check } from "../../../model/markdown/check";
import { digest } from "../../../model/markdown/fences";

export function fingerprintOf({ question, options, answer }: Check): string {
  return digest(JSON.stringify([question, options, answer]));
}

/** Where a quiz's result is, or is to go: under its block's id, unless another quiz has that. */
export function resultKey(blockId: string, check: Check, resultOf: (key: string) => CheckResult | undefined): string {
  const ownKey = `${blockId}~${fingerprintOf(check)}`;
  const underId = resultOf(blockId);
  return resultOf(ownKey) || (underId && !isResultOf(check, underId)) ? ownKey : blockId;
}

/** A result without a fingerprint is judged by what it does say. */
function isResultOf(check: Check, { fingerprint, question, chosen, option, correct }: CheckResult): boolean {
  if (fingerprint !== undefined) return fingerprint === fingerprintOf(check);
  if (question === undefined) return true;
  return question === check.question && chosen === check.options[option] && correct === (option === check.answer);
}

/**
 * A result from the Node version does not name its question, and is about a card's first text. On a later
 * one it is given a fingerprint that no quiz has, so that it keeps its place and answers nothing.
 */
export function resultsFor(version: number, results: Record<string, CheckResult> | undefined) {
  if (version === 1 || !results) return results;
  const disowned = (result: CheckResult) => (result.question === undefined ? { fingerprint: "", ...result } : result);
  return Object.fromEntries(Object.entries(results).map(([key, result]) => [key, disowned(result)]));
}
