import type { CheckResult } from "../../../api/types";
import { type Check, parseCheck } from "../../../model/markdown/check";
import { renderPhrase } from "../../../model/markdown/render";
import { button, element } from "../../../ui/dom";
import { seal } from "../morph";
import { sanitiseProse } from "../sanitise";
import { CHROME } from "../text-map";
import { fingerprintOf, resultKey } from "./check-results";
import type { Drawing } from "./drawing";
import { drawMaths } from "./maths";

const refreshers = new WeakMap<Element, () => void>();

/** Shows the latest results in every check under `root`. */
export function refreshChecks(root: Element): void {
  for (const check of root.querySelectorAll(".doc-check")) refreshers.get(check)?.();
}

export function drawCheck(placeholder: HTMLElement, drawing: Drawing): HTMLElement {
  const id = placeholder.dataset["mdId"] ?? "";
  const check = parseCheck(placeholder.textContent);
  const { checks } = drawing;
  const key = () => resultKey(id, check, (each) => checks.resultOf(each));

  const options = check.options.map((words) => button("doc-option", element("span", "", phrase(words, drawing))));
  const verdict = Object.assign(element("span", "doc-verdict"), { role: "status" });
  const giveUp = button("doc-give-up", "Show the answer");
  const explanation = element("p", "doc-explanation", phrase(check.explanation ?? "", drawing));
  const block = element(
    "div",
    "doc-figure doc-check",
    element("p", "doc-question", phrase(check.question, drawing)),
    ...options,
    element("div", `${CHROME} doc-outcome`, verdict, giveUp),
    explanation,
  );
  Object.assign(block, { role: "group", ariaLabel: "Check your understanding", dir: "auto" });
  const contents = id + placeholder.textContent + block.querySelectorAll(".doc-tex").length;

  const refresh = () => {
    const result = checks.resultOf(key());
    const settled = isSettled(result);
    options.forEach((option, index) => {
      const picked = result?.option === index;
      option.dataset["state"] = settled && index === check.answer ? "right" : picked ? "wrong" : "open";
      option.ariaPressed = String(picked);
      option.ariaDisabled = String(settled);
    });
    verdict.textContent = verdictOn(check, result);
    verdict.dataset["right"] = String(result?.correct ?? false);
    giveUp.hidden = !result || settled;
    explanation.hidden = !settled || !check.explanation;
  };
  options.forEach((option, index) =>
    option.addEventListener("click", () => {
      const earlier = checks.resultOf(key());
      if (!isSettled(earlier) && earlier?.option !== index) checks.record(key(), attempt(check, index, earlier));
    }),
  );
  giveUp.addEventListener("click", () => {
    checks.record(key(), { ...checks.resultOf(key())!, revealed: true });
    options[check.answer]!.focus({ preventScroll: true });
  });

  refreshers.set(block, refresh);
  refresh();
  return seal(block, contents);
}

function isSettled(result: CheckResult | undefined): boolean {
  return result !== undefined && (result.correct || result.revealed);
}

function attempt(check: Check, option: number, earlier: CheckResult | undefined): CheckResult {
  const correct = option === check.answer;
  const about = { question: check.question, chosen: check.options[option]!, fingerprint: fingerprintOf(check) };
  return { attempts: (earlier?.attempts ?? 0) + 1, option, correct, revealed: correct, ...about };
}

function verdictOn({ answer }: Check, result: CheckResult | undefined): string {
  if (!result) return "";
  if (result.correct) return "Correct.";
  return result.revealed ? `The answer is ${"ABCDEF"[answer]}.` : "Not quite. Try another.";
}

function phrase(text: string, drawing: Drawing): DocumentFragment {
  const words = sanitiseProse(renderPhrase(text));
  for (const formula of words.querySelectorAll<HTMLElement>("[data-md-block]")) formula.replaceWith(drawMaths(formula, drawing));
  return words;
}
