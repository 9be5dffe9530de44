import type { KatexOptions } from "katex";
import { texOf } from "../../../model/markdown/maths";
import { element } from "../../../ui/dom";
import { messageOf } from "../../../ui/errors";
import { katex } from "../libraries";
import { seal } from "../morph";
import { standIns } from "../text-map";
import type { Drawing } from "./drawing";

const OPTIONS: KatexOptions = { trust: false, strict: "ignore", maxSize: 40, maxExpand: 1000 };
/** Environments that KaTeX lacks, and the nearest it has. */
const SUBSTITUTES: Record<string, string> = { eqnarray: "align", multline: "gather" };

export function drawMaths(placeholder: HTMLElement, drawing: Pick<Drawing, "need">): HTMLElement {
  const formula = placeholder.textContent;
  const displayMode = placeholder.dataset["mdBlock"] === "display-maths";
  const maths = element(placeholder.localName === "span" ? "span" : "div", displayMode ? "doc-maths doc-display" : "doc-maths");
  maths.dir = "ltr";
  standIns.set(maths, { text: formula, kind: "formula" });

  const typesetter = drawing.need(katex);
  try {
    if (typesetter) typesetter.render(adapt(texOf(formula)), maths, { ...OPTIONS, displayMode });
    else maths.append(element("span", "doc-tex", formula));
  } catch (error) {
    maths.replaceChildren(Object.assign(element("code", "doc-bad-tex", formula), { title: messageOf(error) }));
  }
  return seal(maths, `${Boolean(typesetter)} ${formula}`);
}

/** Papers are full of these, and KaTeX refuses them. */
function adapt(tex: string): string {
  return tex.replace(/(?<=\\(?:begin|end)\{)(?:eqnarray|multline)/g, (name) => SUBSTITUTES[name]!).replace(/\\label\{[^{}]*\}/g, "");
}
