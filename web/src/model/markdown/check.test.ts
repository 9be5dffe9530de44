import { expect, test } from "vitest";
import { parseCheck } from "./check";
import cases from "../../../../tests/fixtures/markdown/checks.json";

const check = { question: "Which?", options: ["a", "b"], answer: 1, explanation: "Because." };

test("reads a check", () => expect(parseCheck(JSON.stringify(check))).toEqual(check));

// The daemon's warnings pass the same table.
test.each(cases as [string, string | null][])("judges %s", (source, problem) => {
  if (problem) expect(() => parseCheck(source)).toThrow(problem);
  else expect(parseCheck(source).options.length).toBeGreaterThan(1);
});
