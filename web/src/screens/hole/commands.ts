import { selectFirstSentence } from "../../asking/stepping";
import { resized } from "../../canvas/gestures";
import { type Card, inReadingOrder } from "../../model/card";
import { IS_LIVE } from "../../model/link";
import type { Command } from "../../state/command";
import type { Stores } from "../../state/stores";
import { ZOOM_STEP } from "../../state/viewport";
import { afterPaint } from "../../ui/after-paint";
import { stepTextScale } from "../../ui/preferences";
import { showToast } from "../../ui/toasts";

type FindingStores = Stores<"model" | "selection" | "overlays" | "navigation" | "marks">;
type WritingStores = Stores<"model" | "display" | "selection" | "boxes" | "focus" | "overlays" | "navigation" | "panes" | "pdfs" | "writing">;
type CanvasStores = Stores<"model" | "display" | "viewport" | "edits">;

/** Every command that has a key, under the headings of the list of keys. */
export type CommandGroups = Record<string, Command[]>;

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const PAN_STEP = 160;
const CARD_STEP = 32;

const arrows = (modifiers: string) => Object.keys(ARROWS).map((key) => modifiers + key);
const direction = (key = "") => ARROWS[key] ?? [0, 0];
const branches = (cards: readonly Card[]) => inReadingOrder(cards.filter((card) => !card.isDocked));

export function commandGroups(stores: FindingStores & WritingStores & CanvasStores & Stores<"cardCommands">): CommandGroups {
  const { display, edits, cardCommands } = stores;
  return {
    "Find your way": findingCommands(stores),
    Cards: [
      ...(IS_LIVE ? writingCommands(stores) : []),
      ...cardCommands.asking,
      {
        label: "Collapse or expand",
        keys: ["c"],
        when: () => display.mode.peek() === "canvas",
        run: (card) => edits.toggleCollapsed(card),
      },
      ...cardCommands.copying,
      ...cardCommands.keeping,
      ...cardCommands.deleting,
      { label: "Undo", keys: ["Mod+z"], run: () => edits.undo() },
    ],
    Canvas: canvasCommands(stores),
  };
}

function findingCommands({ model, selection, overlays, navigation, marks }: FindingStores): Command[] {
  function walkMarks(card: Card, step: 1 | -1): void {
    const marked = [...card.markBoxes.peek().keys()].flatMap((id) => model.card(id) ?? []);
    const index = marked.findIndex((branch) => branch === selection.walked.peek());
    const next = marked.at(index < 0 ? Math.min(step, 0) : (index + step) % marked.length);
    if (!next) return showToast("This card has no marks yet.");
    navigation.show(card, { landOn: next.id });
    selection.walked.value = next;
  }

  function visitSibling(card: Card, step: 1 | -1): void {
    const siblings = branches(card.parent?.children ?? model.roots.peek());
    const next = siblings[siblings.indexOf(card) + step];
    if (next) navigation.visit(next);
  }

  function openBranch(card: Card): void {
    const [walked, { children }] = [selection.walked.peek(), card];
    const branch = walked && model.has(walked) ? walked : (children.findLast(({ node }) => node.unread) ?? branches(children)[0]);
    if (branch) marks.follow(card, branch.id);
  }

  const { outlineOpen, questionsOnly, dialog } = overlays;

  function toggleQuestions(): void {
    questionsOnly.value = !(outlineOpen.peek() && questionsOnly.peek());
    outlineOpen.value = true;
  }

  return [
    { label: "Next mark", keys: ["j"], run: (card) => walkMarks(card, 1) },
    { label: "Previous mark", keys: ["k"], run: (card) => walkMarks(card, -1) },
    { label: "Open the mark's branch", keys: ["Enter", "l"], run: openBranch },
    { label: "Back to the origin", keys: ["h"], run: (card) => navigation.visitOrigin(card) },
    { label: "Next sibling", keys: ["J"], run: (card) => visitSibling(card, 1) },
    { label: "Previous sibling", keys: ["K"], run: (card) => visitSibling(card, -1) },
    { label: "Next unread", keys: ["u"], run: () => navigation.visitUnread() },
    { label: "Reader or canvas", keys: ["r"], run: (card) => navigation.toggleReader(card) },
    { label: "Outline", keys: ["o"], run: () => (outlineOpen.value = !outlineOpen.peek()) },
    { label: "Outline of the questions", keys: ["O"], run: toggleQuestions },
    { label: "Search", keys: ["Mod+k", "/"], run: () => (dialog.value = "search") },
    { label: "Larger text", keys: [">"], run: () => stepTextScale(1) },
    { label: "Smaller text", keys: ["<"], run: () => stepTextScale(-1) },
    { label: "These keys", keys: ["?"], run: () => (dialog.value = "keys") },
  ];
}

function writingCommands({ model, display, selection, boxes, focus, overlays, navigation, panes, pdfs, writing }: WritingStores): Command[] {
  function startSelecting(card: Card): void {
    const select = () => {
      const view = display.bodies.get(card);
      if (view) selectFirstSentence(view.host);
      // The browser reports a selection only later, which may be after the next key.
      const words = view?.selection();
      if (words && !card.isDocked) boxes.openOnSelection(card, words);
    };
    navigation.reach(card);
    if (display.bodies.has(card)) select();
    else void afterPaint().then(select);
  }

  function startPageNumber(card: Card): void {
    navigation.reach(card);
    pdfs.show(card, false);
    focus.moveTo(card, "page-number");
  }

  return [
    { label: "Select words", keys: ["s"], run: startSelecting },
    { label: "Ask a follow-up", keys: ["a"], run: (card) => writing.startFollowUp(card) },
    { label: "Ask the whole hole", keys: ["A"], run: () => writing.askWholeHole() },
    { label: "Add a document", keys: ["d"], run: () => (overlays.dialog.value = "add") },
    {
      label: "New note",
      keys: ["n"],
      run: (card) => (display.mode.peek() === "canvas" ? boxes.openOnCanvas() : boxes.openOnCard(card)),
    },
    { label: "Go to a page of a PDF", keys: ["g"], when: ({ node }) => node.pdf !== undefined, run: startPageNumber },
    {
      label: "Zoom a PDF in the reader, or fit it",
      keys: ["+", "=", "-", "0"],
      shownAs: "+ - 0",
      when: () => display.mode.peek() === "reader" && panes.source.peek()?.node.pdf !== undefined,
      run: (_, key) => pdfs.zoom(panes.source.peek()!, "reader", key === "0" ? 0 : key === "-" ? -1 : 1),
    },
    {
      label: "Write the synthesis",
      keys: ["X"],
      when: () => selection.chosen.peek().size > 0,
      run: (card) => focus.moveTo(model.root ?? card, "synthesis"),
    },
    { label: "Choose none", keys: ["Escape"], unlisted: true, run: () => (selection.chosen.value = new Set()) },
  ];
}

function canvasCommands({ model, display, viewport, edits }: CanvasStores): Command[] {
  const onCanvas = () => display.mode.peek() === "canvas";
  return [
    { label: "Zoom in", keys: ["+", "="], when: onCanvas, run: () => viewport.zoomBy(ZOOM_STEP) },
    { label: "Zoom out", keys: ["-"], when: onCanvas, run: () => viewport.zoomBy(1 / ZOOM_STEP) },
    { label: "Zoom to this card", keys: ["0"], when: onCanvas, run: (card) => viewport.flyTo(viewport.readingCamera(card.box)) },
    { label: "Zoom to fit", keys: ["f"], when: onCanvas, run: () => viewport.fit(model.shown.peek()) },
    ...(IS_LIVE ? [{ label: "Tidy", keys: ["t"], when: onCanvas, run: () => edits.tidy() }] : []),
    {
      label: "Pan",
      keys: arrows(""),
      shownAs: "arrows",
      when: onCanvas,
      run: (_, key) => viewport.nudge(-direction(key)[0] * PAN_STEP, -direction(key)[1] * PAN_STEP),
    },
    {
      label: "Move the card",
      keys: arrows("Shift+"),
      shownAs: "Shift arrows",
      when: onCanvas,
      run(card, key) {
        const [{ rect }, [dx, dy]] = [card, direction(key)];
        if (rect) edits.moveCard(card, { ...rect, x: rect.x + dx * CARD_STEP, y: rect.y + dy * CARD_STEP });
      },
    },
    {
      label: "Resize the card",
      keys: arrows("Alt+Shift+"),
      shownAs: "Alt Shift arrows",
      when: (card) => onCanvas() && !card.node.collapsed,
      run: (card, key) => edits.moveCard(card, resized(card, card.box, direction(key)[0] * CARD_STEP, direction(key)[1] * CARD_STEP)),
    },
  ];
}
