import { expect, test } from "vitest";
import type { QuizResult } from "../../../api/types";
import { fingerprintOf, resultKey, resultsFor } from "./quiz-results";

const QUIZ = { question: "Which?", options: ["Sun", "Moon"], answer: 1, explanation: "Tides." };
const UNNAMED = { attempts: 1, option: 1, correct: true, revealed: true };
const NAMED = { ...UNNAMED, question: "Which?", chosen: "Moon" };
const PRINTED = { ...NAMED, fingerprint: fingerprintOf(QUIZ) };

test.for([
  ["the same quiz", PRINTED, {}, 2, true],
  ["a new explanation", PRINTED, { explanation: "Gravity." }, 2, true],
  ["a new question", PRINTED, { question: "Why?" }, 2, false],
  ["a new wrong option", PRINTED, { options: ["Mars", "Moon"] }, 2, false],
  ["a new answer", PRINTED, { answer: 0 }, 2, false],
  ["the same quiz, with no fingerprint", NAMED, {}, 2, true],
  ["a new question, with no fingerprint", NAMED, { question: "Why?" }, 2, false],
  ["options in a new order, with no fingerprint", NAMED, { options: ["Moon", "Sun"], answer: 0 }, 2, false],
  ["an imported card", UNNAMED, {}, 1, true],
  ["an imported card's next version", UNNAMED, { question: "Why?" }, 2, false],
] as [string, QuizResult, object, number, boolean][])("a stored result and %s", ([, result, change, version, isShown]) => {
  const results = resultsFor(version, { q1: result })!;
  const key = resultKey("q1", { ...QUIZ, ...change }, (each) => results[each]);
  expect(key in results).toBe(isShown);
});
