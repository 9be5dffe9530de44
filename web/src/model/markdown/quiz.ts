export interface Quiz {
  question: string;
  options: string[];
  /** The right option, from 0. */
  answer: number;
  explanation?: string | undefined;
}

/** Throws an error that says what is wrong with the block. */
export function parseQuiz(source: string): Quiz {
  const { question, options, answer, explanation } = parseObject(source);
  if (!isWords(question)) throw new Error("It needs a question.");
  if (!Array.isArray(options) || options.length < 2 || options.length > 6 || !options.every(isWords)) {
    throw new Error("It needs two to six options.");
  }
  if (typeof answer !== "number" || options[answer] === undefined) throw new Error("Its answer is not one of its options.");
  return { question, options, answer, explanation: isWords(explanation) ? explanation : undefined };
}

function parseObject(source: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(source) };
  } catch {
    throw new Error("It is not valid JSON.");
  }
}

function isWords(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}
