export interface Quiz {
  question: string;
  /** None where the answer is hidden, and the person grades themselves. */
  options: string[];
  /** The right option, from 0, or else the hidden answer. */
  answer: number | string;
  explanation?: string | undefined;
}

/** Throws an error that says what is wrong with the block. */
export function parseQuiz(source: string): Quiz {
  const { question, options, answer, explanation } = parseObject(source);
  if (!isWords(question)) throw new Error("It needs a question.");
  const about = { question, explanation: isWords(explanation) ? explanation : undefined };
  if (options === undefined && isWords(answer)) return { ...about, options: [], answer };
  if (!Array.isArray(options) || options.length < 2 || options.length > 6 || !options.every(isWords)) {
    throw new Error("It needs two to six options, or else an answer in words.");
  }
  if (typeof answer !== "number" || options[answer] === undefined) throw new Error("Its answer is not one of its options.");
  return { ...about, options, answer };
}

export function hiddenAnswerBlock(question: string, answer: string): string {
  return `\`\`\`check id=mine\n${JSON.stringify({ question, answer }, undefined, 1)}\n\`\`\``;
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
