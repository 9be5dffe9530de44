import type { Grade, QuizResult } from "../../../api/types";
import { GRADES, timeZone } from "../../../model/grades";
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

/** One quiz's result. While the quiz is being taken again, the last one is out of sight. */
interface Sheet {
  result(): QuizResult | undefined;
  record(outcome: Pick<QuizResult, "option" | "correct" | "revealed" | "chosen" | "grade">, isAttempt?: boolean): void;
}

/** The part of a quiz that is answered, and a way to bring it up to date. */
type Answering = { parts: HTMLElement[]; tools: HTMLElement[]; refresh(): string };

export function drawQuiz(placeholder: HTMLElement, drawing: Drawing): HTMLElement {
  const id = placeholder.dataset["mdId"] ?? "";
  const quiz = parseQuiz(placeholder.textContent);
  const { quizzes } = drawing;
  const key = () => resultKey(id, quiz, (each) => quizzes.resultOf(each));
  let isRetaking = false;
  const sheet: Sheet = {
    result: () => (isRetaking ? undefined : quizzes.resultOf(key())),
    record(outcome, isAttempt = true) {
      isRetaking = false;
      const attempts = (quizzes.resultOf(key())?.attempts ?? 0) + Number(isAttempt);
      quizzes.record(key(), { ...outcome, attempts, question: quiz.question, fingerprint: fingerprintOf(quiz), time_zone: timeZone() });
    },
  };

  const answering = typeof quiz.answer === "string" ? hiddenAnswer(quiz.answer, sheet, drawing) : choices(quiz, sheet, drawing);
  const verdict = Object.assign(element("span", "doc-verdict"), { role: "status" });
  const retake = button("doc-give-up", "Take it again");
  const explanation = element("p", "doc-explanation", phrase(quiz.explanation ?? "", drawing));
  const block = element(
    "div",
    "doc-figure doc-quiz",
    element("p", "doc-question", phrase(quiz.question, drawing)),
    ...answering.parts,
    element("div", `${CHROME} doc-outcome`, verdict, ...answering.tools, retake),
    explanation,
  );
  Object.assign(block, { role: "group", ariaLabel: "Check your understanding", dir: "auto" });
  const contents = id + placeholder.textContent + block.querySelectorAll(".doc-tex").length;

  const refresh = () => {
    const result = sheet.result();
    verdict.textContent = answering.refresh();
    verdict.dataset["right"] = String(result?.correct ?? false);
    retake.hidden = !isSettled(result);
    explanation.hidden = !isSettled(result) || !quiz.explanation;
  };
  retake.addEventListener("click", () => {
    isRetaking = true;
    refresh();
    block.querySelector("button")?.focus({ preventScroll: true });
  });
  refreshers.set(block, refresh);
  refresh();
  return seal(block, contents);
}

function choices(quiz: Quiz, sheet: Sheet, drawing: Drawing): Answering {
  const options = quiz.options.map((words) => button("doc-option", element("span", "", phrase(words, drawing))));
  const giveUp = button("doc-give-up", "Show the answer");
  options.forEach((option, index) =>
    option.addEventListener("click", () => {
      const [earlier, correct] = [sheet.result(), index === quiz.answer];
      if (!isSettled(earlier) && earlier?.option !== index) sheet.record({ option: index, correct, revealed: correct, chosen: quiz.options[index] });
    }),
  );
  giveUp.addEventListener("click", () => {
    sheet.record({ ...sheet.result()!, revealed: true }, false);
    options[Number(quiz.answer)]!.focus({ preventScroll: true });
  });
  const refresh = () => {
    const result = sheet.result();
    const settled = isSettled(result);
    options.forEach((option, index) => {
      const picked = result?.option === index;
      option.dataset["state"] = settled && index === quiz.answer ? "right" : picked ? "wrong" : "open";
      option.ariaPressed = String(picked);
      option.ariaDisabled = String(settled);
    });
    giveUp.hidden = !result || settled;
    return verdictOn(quiz, result);
  };
  return { parts: options, tools: [giveUp], refresh };
}

function hiddenAnswer(words: string, sheet: Sheet, drawing: Drawing): Answering {
  const show = button(`${CHROME} doc-grade`, "Show the answer");
  const answer = element("p", "doc-answer", phrase(words, drawing));
  const grades = (Object.keys(GRADES) as Grade[]).map((grade) => {
    const give = button("doc-grade", GRADES[grade]);
    give.addEventListener("click", () => {
      isShown = false;
      sheet.record({ option: 0, correct: grade !== "again", revealed: true, grade });
    });
    return give;
  });
  const row = Object.assign(element("div", `${CHROME} doc-grades`, ...grades), { role: "group", ariaLabel: "How well did you know it?" });
  let isShown = false;
  const refresh = () => {
    const result = sheet.result();
    [show.hidden, answer.hidden, row.hidden] = [isShown || Boolean(result), !isShown && !result, !isShown];
    return result ? `${GRADES[result.grade ?? (result.correct ? "good" : "again")]}. It will come back for review.` : "";
  };
  show.addEventListener("click", () => {
    isShown = true;
    refresh();
    grades[2]!.focus({ preventScroll: true });
  });
  return { parts: [show, answer, row], tools: [], refresh };
}

function isSettled(result: QuizResult | undefined): boolean {
  return result !== undefined && (result.correct || result.revealed);
}

function verdictOn({ answer }: Quiz, result: QuizResult | undefined): string {
  if (!result) return "";
  if (result.correct) return "Correct.";
  return result.revealed ? `The answer is ${"ABCDEF"[Number(answer)]}.` : "Not quite. Try another.";
}

export function phrase(text: string, drawing: Pick<Drawing, "need">): DocumentFragment {
  const words = sanitiseProse(renderPhrase(text));
  for (const formula of words.querySelectorAll<HTMLElement>("[data-md-block]")) formula.replaceWith(drawMaths(formula, drawing));
  return words;
}
