import { element } from "../../../ui/dom";
import { messageOf } from "../../../ui/errors";
import { CHROME } from "../text-map";
import { resolveAddresses } from "./addresses";
import { drawCitations } from "./citation";
import { drawCode } from "./code";
import { drawDiagram } from "./diagram";
import { type Drawing, problemNote, sourceListing } from "./drawing";
import { linkFiles } from "./file-links";
import { drawShow } from "./frame";
import { drawMaths } from "./maths";
import { drawQuiz } from "./quiz";

const BLOCKS = new Map<string, (placeholder: HTMLElement, drawing: Drawing) => HTMLElement>([
  ["maths", drawMaths],
  ["display-maths", drawMaths],
  ["mermaid", drawDiagram],
  ["show", drawShow],
  ["check", drawQuiz],
  ["unfinished", () => element("div", `${CHROME} doc-unfinished`)],
]);

const BESIDE_BLOCKS =
  ':is(li, p, dd, td, div, details):has(> :is(ul, ol, p, div, pre, blockquote, details, summary, [data-md-block="display-maths"]))';

/** Turns sanitised HTML into what the reader sees. */
export function drawBlocks(root: DocumentFragment, drawing: Drawing): void {
  resolveAddresses(root, drawing);
  // A frame would lose its style sheets if it were moved between documents later.
  document.adoptNode(root);
  drawCitations(root, drawing);
  if (drawing.linksFiles) linkFiles(root);
  for (const image of root.querySelectorAll("img:not(a img)")) image.setAttribute("tabindex", "0");
  for (const table of root.querySelectorAll("table")) {
    const scroller = element("div", "doc-table");
    table.replaceWith(scroller);
    scroller.append(table);
  }
  for (const holder of root.querySelectorAll(BESIDE_BLOCKS)) wrapBareText(holder);
  for (const item of root.querySelectorAll<HTMLElement>("li[data-md-task]")) item.prepend(taskBox(item.dataset["mdTask"] === "done"));
  for (const placeholder of root.querySelectorAll<HTMLElement>("[data-md-block], pre")) {
    const block = drawBlock(placeholder, drawing);
    if (placeholder.dataset["mdLine"]) block.dataset["mdLine"] = placeholder.dataset["mdLine"];
    placeholder.replaceWith(block);
  }
}

/** WebKit paints no highlight on text that stands bare beside a block, as an item's does above its sublist. */
function wrapBareText(holder: Element): void {
  for (const node of holder.childNodes) {
    if (node instanceof Text && node.data.trim()) node.replaceWith(element("span", "", node.data));
  }
}

function drawBlock(placeholder: HTMLElement, drawing: Drawing): HTMLElement {
  try {
    return (BLOCKS.get(placeholder.dataset["mdBlock"] ?? "") ?? drawCode)(placeholder, drawing);
  } catch (error) {
    return element("div", "doc-broken", problemNote("This block could not be shown.", messageOf(error)), sourceListing(placeholder.textContent));
  }
}

function taskBox(done: boolean): HTMLElement {
  return Object.assign(element("input", CHROME), { type: "checkbox", disabled: true, defaultChecked: done, ariaLabel: done ? "Done" : "To do" });
}
