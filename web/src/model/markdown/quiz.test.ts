import { expect, test } from "vitest";
import { parseQuiz } from "./quiz";
import cases from "../../../../tests/fixtures/markdown/checks.json";

const quiz = { question: "Which?", options: ["a", "b"], answer: 1, explanation: "Because." };

test("reads a quiz", () => expect(parseQuiz(JSON.stringify(quiz))).toEqual(quiz));

// The daemon's warnings pass the same table.
test.each(cases as [string, string | null][])("judges %s", (source, problem) => {
  if (problem) expect(() => parseQuiz(source)).toThrow(problem);
  else expect(parseQuiz(source).options).toHaveLength(JSON.parse(source).options?.length ?? 0);
});
