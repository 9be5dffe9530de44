import { expect, test } from "vitest";
import { parseCheck } from "./check";

const check = { question: "Which?", options: ["a", "b"], answer: 1, explanation: "Because." };

test("reads a check", () => expect(parseCheck(JSON.stringify(check))).toEqual(check));

test.each([
  ["{oops", "JSON"],
  ["null", "question"],
  [JSON.stringify({ ...check, options: ["a"] }), "two to six"],
  [JSON.stringify({ ...check, options: ["a", 2] }), "two to six"],
  [JSON.stringify({ ...check, answer: 2 }), "answer"],
  [JSON.stringify({ ...check, answer: 0.5 }), "answer"],
])("says what is wrong with %s", (source, problem) => expect(() => parseCheck(source)).toThrow(problem));
