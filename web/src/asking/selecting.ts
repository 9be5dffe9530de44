import { currentSelection } from "../card/markdown";
import type { DocumentSelection } from "../state/body-view";
import type { Display } from "../state/display";
import type { Stores } from "../state/stores";
import { isTyping } from "../ui/keys";
import { noticeInputMethod, usesInputMethod } from "./input-method";
import { stepSelection } from "./stepping";

/** In markdown, or else on the pages of a PDF. */
function selectionIn({ bodies }: Display): DocumentSelection | undefined {
  return currentSelection() ?? [...bodies.values()].map((view) => view.selection()).find(Boolean);
}

/** Opens the ask box once words are selected, by mouse, touch or keys. Returns a function that stops it. */
export function watchSelection({ display, boxes }: Stores<"display" | "boxes">): () => void {
  let pressed: "document" | "box" | "elsewhere" | undefined;
  let lastPress = pressed;
  let changedWhilePressed = false;
  let byMouse = false;
  /** Whether the person has done anything that could end the selection since the box opened. */
  let isSteering = false;
  /** The selection that a box took the focus from, for a Shift-click to extend. */
  let taken: Range | undefined;

  function review(): void {
    const selection = selectionIn(display);
    const card = [...display.bodies].find(([, view]) => view === selection?.view)?.[0];
    if (selection && card && !card.isDocked) {
      const passive = !(byMouse && usesInputMethod());
      taken = passive ? undefined : getSelection()?.getRangeAt(0).cloneRange();
      isSteering = false;
      return boxes.openOnSelection(card, selection, { passive });
    }
    // Using the box takes the browser's selection away, and so may a change to the text. Neither must close it.
    const inUse = lastPress === "box" || document.activeElement?.closest(".ask-box");
    if (boxes.shown.peek()?.passive && isSteering && !inUse) boxes.shown.value = undefined;
  }

  function onPress({ target, button, pointerType, shiftKey }: PointerEvent): void {
    if (button !== 0) return;
    const inDocument = [...display.bodies.values()].some(({ host }) => host.contains(target as Node));
    pressed = inDocument ? "document" : (target as Element).closest(".ask-box") ? "box" : "elsewhere";
    if (inDocument && shiftKey && taken && boxes.shown.peek()) selectRange(taken);
    byMouse = pointerType === "mouse";
    isSteering = true;
    lastPress = pressed;
    changedWhilePressed = false;
  }

  function onRelease({ type }: PointerEvent): void {
    const selecting = (pressed === "document" && type === "pointerup") || (pressed !== "box" && changedWhilePressed);
    pressed = undefined;
    changedWhilePressed = false;
    if (selecting) review();
  }

  function onSelectionChange(): void {
    if (pressed) changedWhilePressed = true;
    else review();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!pressed) byMouse = false;
    isSteering ||= /^(Arrow|Home|End|Page)/.test(event.key);
    const plain = !event.shiftKey && !event.altKey && !event.ctrlKey && !event.metaKey;
    const host = plain && boxes.shown.peek()?.passive && !isTyping(event) ? selectionIn(display)?.host : undefined;
    if (!host || !stepSelection(host, event.key)) return;
    event.preventDefault();
    const { focusNode } = getSelection()!;
    (focusNode instanceof Element ? focusNode : focusNode?.parentElement)?.scrollIntoView({ block: "nearest" });
  }

  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  addEventListener("pointerdown", onPress, options);
  addEventListener("pointerup", onRelease, options);
  addEventListener("pointercancel", onRelease, options);
  addEventListener("keydown", onKeyDown, options);
  addEventListener("compositionend", noticeInputMethod, options);
  document.addEventListener("selectionchange", onSelectionChange, options);
  return () => listening.abort();
}

function selectRange({ startContainer, startOffset, endContainer, endOffset }: Range): void {
  getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
}
