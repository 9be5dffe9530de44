/** Figures bring their own styles, so each lives in a shadow root inside a box that clips whatever it does. */

import { element } from "../../../ui/dom";
import { highlightSheet } from "../highlights";
import { seal } from "../morph";
import { sanitiseFigure } from "../sanitise";
import { resolveAddresses } from "./addresses";
import type { Drawing } from "./drawing";
import frameCss from "./frame.css?inline";

const frameSheet = sheetOf(frameCss);

export function drawShow(placeholder: HTMLElement, drawing: Drawing): HTMLElement {
  const { box, contents } = frame(placeholder.textContent, drawing);
  return seal(element("div", "doc-figure doc-show", box), contents);
}

/** `contents` differs whenever the frame would look different. */
export function frame(html: string, drawing: Drawing): { box: HTMLElement; contents: string } {
  const figure = sanitiseFigure(html);
  resolveAddresses(figure, drawing);
  const contents = new XMLSerializer().serializeToString(figure);
  const styles = [...figure.querySelectorAll("style")];
  for (const style of styles) style.remove();

  // A figure's `:host` rules reach the inner element only, never the box.
  const host = element("div", "doc-frame");
  const shadow = host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [frameSheet, ...styles.map(({ textContent }) => sheetOf(textContent)), highlightSheet];
  shadow.append(figure);
  return { box: element("div", "doc-box", host), contents };
}

/** A constructed sheet ignores `@import`. Styles written for a whole page apply to the figure. */
function sheetOf(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  for (const rule of sheet.cssRules) {
    if (rule instanceof CSSStyleRule && rule.selectorText === ":root") rule.selectorText = ":host";
  }
  return sheet;
}
