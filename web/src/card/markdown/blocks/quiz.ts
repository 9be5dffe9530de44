import type { QuizResult } from "../../../api/types";
import { type Quiz, parseQuiz } from "../../../model/markdown/quiz";
import { renderPhrase } from "../../../model/markdown/render";
import { button, element } from "../../../ui/dom";
import { seal } from "../morph";
import { sanitiseProse } from "../sanitise";
import { CHROME } from "../text-map";
import type { Drawing } from "./drawing";
import { drawMaths } from "./maths";
import { fingerprintOf, resultKey } from "./quiz-results";

const refreshers = new WeakMap<Element, () => void>();

/** Shows the latest results in every quiz under `root`. */
export function refreshQuizzes(root: Element): void {
  for (const quiz of root.querySelectorAll(".doc-quiz")) refreshers.get(quiz)?.();
}

export function drawQuiz(placeholder: HTMLElement, drawing: Drawing): HTMLElement {
  const id = placeholder.dataset["mdId"] ?? "";
  const quiz = parseQuiz(placeholder.textContent);
  const { quizzes } = drawing;
  const key = () => resultKey(id, quiz, (each) => quizzes.resultOf(each));

  const options = quiz.options.map((words) => button("doc-option", element("span", "", phrase(words, drawing))));
  const verdict = Object.assign(element("span", "doc-verdict"), { role: "status" });
  const giveUp = button("doc-give-up", "Show the answer");
  const explanation = element("p", "doc-explanation", phrase(quiz.explanation ?? "", drawing));
  const block = element(
    "div",
    "doc-figure doc-quiz",
    element("p", "doc-question", phrase(quiz.question, drawing)),
    ...options,
    element("div", `${CHROME} doc-outcome`, verdict, giveUp),
    explanation,
  );
  Object.assign(block, { role: "group", ariaLabel: "Check your understanding", dir: "auto" });
  const contents = id + placeholder.textContent + block.querySelectorAll(".doc-tex").length;

  const refresh = () => {
    const result = quizzes.resultOf(key());
    const settled = isSettled(result);
    options.forEach((option, index) => {
      const picked = result?.option === index;
      option.dataset["state"] = settled && index === quiz.answer ? "right" : picked ? "wrong" : "open";
      option.ariaPressed = String(picked);
      option.ariaDisabled = String(settled);
    });
    verdict.textContent = verdictOn(quiz, result);
    verdict.dataset["right"] = String(result?.correct ?? false);
    giveUp.hidden = !result || settled;
    explanation.hidden = !settled || !quiz.explanation;
  };
  options.forEach((option, index) =>
    option.addEventListener("click", () => {
      const earlier = quizzes.resultOf(key());
      if (!isSettled(earlier) && earlier?.option !== index) quizzes.record(key(), attempt(quiz, index, earlier));
    }),
  );
  giveUp.addEventListener("click", () => {
    quizzes.record(key(), { ...quizzes.resultOf(key())!, revealed: true });
    options[quiz.answer]!.focus({ preventScroll: true });
  });

  refreshers.set(block, refresh);
  refresh();
  return seal(block, contents);
}

function isSettled(result: QuizResult | undefined): boolean {
  return result !== undefined && (result.correct || result.revealed);
}

function attempt(quiz: Quiz, option: number, earlier: QuizResult | undefined): QuizResult {
  const correct = option === quiz.answer;
  const about = { question: quiz.question, chosen: quiz.options[option]!, fingerprint: fingerprintOf(quiz) };
  return { attempts: (earlier?.attempts ?? 0) + 1, option, correct, revealed: correct, ...about };
}

function verdictOn({ answer }: Quiz, result: QuizResult | undefined): string {
  if (!result) return "";
  if (result.correct) return "Correct.";
  return result.revealed ? `The answer is ${"ABCDEF"[answer]}.` : "Not quite. Try another.";
}

function phrase(text: string, drawing: Drawing): DocumentFragment {
  const words = sanitiseProse(renderPhrase(text));
  for (const formula of words.querySelectorAll<HTMLElement>("[data-md-block]")) formula.replaceWith(drawMaths(formula, drawing));
  return words;
}
