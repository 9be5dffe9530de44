/** What a click or a key does inside a document. */

import { drawnDiagram } from "./blocks/diagram";
import { enlargeDiagram, enlargeImage } from "./lightbox";
import type { SectionView } from "./section-view";

interface Controlled {
  sections(): readonly SectionView[];
  follow(link: Element, isByTouch: boolean): void;
  /** The pointer or the focus is on a citation, or has left it. */
  peek(chip: Element | undefined): void;
}

const COPIED_FOR = 1500;

export function attachControls(root: HTMLElement, controlled: Controlled): void {
  let isByTouch = false;
  root.addEventListener("pointerdown", ({ pointerType }) => (isByTouch = pointerType === "touch"));
  for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) {
    root.addEventListener(type, (event) => {
      const chip = (event.target as Element).closest(".doc-cite");
      const isMeant = event instanceof PointerEvent ? event.pointerType !== "touch" && event.buttons === 0 : !isByTouch;
      if (chip && isMeant) controlled.peek(type.endsWith("out") ? undefined : chip);
    });
  }
  root.addEventListener("click", (event) => {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const target = path[0]!;
    // KaTeX's hidden MathML ends a paragraph as far as a triple click is concerned.
    const block = event.detail === 3 ? target.closest("p, li, td, th") : null;
    if (block?.querySelector(".doc-maths")) getSelection()?.selectAllChildren(block);
    const link = path.find((node) => node.matches("a[*|href]"));
    const href = link?.getAttribute("href");
    if (href === null || href?.startsWith("#")) {
      event.preventDefault();
      if (href) controlled.follow(link!, isByTouch);
    }
    // A figure's own markup may use any class, so only what is outside the frames is a control.
    if (href !== undefined || !root.contains(target)) return;
    if (target instanceof HTMLImageElement) enlargeImage(target);
    else if (target.matches(".doc-enlarge")) enlargeDiagram(drawnDiagram(target.closest(".doc-diagram")!)!);
    else if (target.matches(".doc-copy")) void copy(target, wholeCode(target.closest(".doc-code")!, controlled.sections()));
  });
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLImageElement)) return;
    event.preventDefault();
    enlargeImage(event.target);
  });
}

async function copy(control: Element, code: string): Promise<void> {
  const outcome = await navigator.clipboard.writeText(code).then(() => "Copied", () => "Could not copy");
  control.setAttribute("data-outcome", outcome);
  setTimeout(() => control.removeAttribute("data-outcome"), COPIED_FOR);
}

/** A very long listing runs on through the sections after its first, each of which opens the fence again. */
function wholeCode(block: Element, sections: readonly SectionView[]): string {
  let code = block.querySelector("pre")!.textContent;
  let index = sections.findIndex(({ element }) => element.lastElementChild === block);
  while (index >= 0 && sections[index + 1]?.section.continues === "code") {
    const joint = sections[index]!.section.source.endsWith("\n") ? "\n" : "";
    const blocks = sections[++index]!.parse();
    code += joint + blocks.firstElementChild!.textContent;
    if (blocks.childElementCount > 1) break;
  }
  return code;
}
