import { selectFirstSentence } from "../../asking/stepping";
import { resized } from "../../canvas/gestures";
import { followMark } from "../../card/pins";
import { type Card, inReadingOrder } from "../../model/card";
import { IS_LIVE } from "../../model/link";
import { openCardBox, openFreeBox, openSelectionBox } from "../../state/boxes";
import { ASKING_COMMANDS, COPYING_COMMANDS, DELETE_COMMAND, KEEPING_COMMANDS } from "../../state/card-commands";
import type { Command } from "../../state/command";
import { moveCard, tidyCanvas, undo } from "../../state/edits";
import { ZOOM_STEP } from "../../state/viewport";
import type { Workspace } from "../../state/workspace";
import { startFollowUp } from "../../state/writing";
import { afterPaint } from "../../ui/after-paint";
import { stepTextScale } from "../../ui/preferences";
import { showToast } from "../../ui/toasts";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const PAN_STEP = 160;
const CARD_STEP = 32;

const onCanvas = ({ mode }: Workspace) => mode.peek() === "canvas";
const arrows = (modifiers: string) => Object.keys(ARROWS).map((key) => modifiers + key);
const direction = (key = "") => ARROWS[key] ?? [0, 0];
const branches = (cards: readonly Card[]) => inReadingOrder(cards.filter((card) => !card.isDocked));

function walkMarks(workspace: Workspace, card: Card, step: 1 | -1): void {
  const marked = [...card.markBoxes.peek().keys()].flatMap((id) => workspace.model.card(id) ?? []);
  const index = marked.findIndex((branch) => branch === workspace.walked.peek());
  const next = marked.at(index < 0 ? Math.min(step, 0) : (index + step) % marked.length);
  if (!next) return showToast("This card has no marks yet.");
  workspace.show(card, { landOn: next.id });
  workspace.walked.value = next;
}

function visitSibling(workspace: Workspace, card: Card, step: 1 | -1): void {
  const siblings = branches(card.parent?.children ?? workspace.model.roots.peek());
  const next = siblings[siblings.indexOf(card) + step];
  if (next) workspace.visit(next);
}

export function visitUnread(workspace: Workspace): void {
  const [next] = workspace.model.unread.peek();
  if (next) workspace.visit(next);
  else showToast("Nothing is unread.");
}

function openWalkedOrFirst(workspace: Workspace, card: Card): void {
  const branch = workspace.walked.peek() ?? branches(card.children)[0];
  if (branch) followMark(workspace, card, branch.id);
}

export function toggleReader(workspace: Workspace, card: Card): void {
  workspace.switchTo(onCanvas(workspace) ? "reader" : "canvas", card);
}

function startSelecting(workspace: Workspace, card: Card): void {
  const select = () => {
    const view = workspace.documents.get(card);
    if (view) selectFirstSentence(view.host);
    // The browser reports a selection only later, which may be after the next key.
    const selection = view?.selection();
    if (selection && !card.isDocked) openSelectionBox(workspace, card, selection);
  };
  workspace.reach(card);
  if (workspace.documents.has(card)) select();
  else void afterPaint().then(select);
}

function startPageNumber(workspace: Workspace, card: Card): void {
  workspace.reach(card);
  workspace.pdfs.show(card, false);
  workspace.focus(card, "page-number");
}

const WRITING_COMMANDS: Command[] = [
  { label: "Select words", keys: ["s"], run: startSelecting },
  { label: "Ask a follow-up", keys: ["a"], run: startFollowUp },
  { label: "New note", keys: ["n"], run: (workspace, card) => (onCanvas(workspace) ? openFreeBox(workspace) : openCardBox(workspace, card)) },
  {
    label: "Go to a page of a PDF",
    keys: ["g"],
    when: (_, { node }) => node.pdf !== undefined,
    run: startPageNumber,
  },
  {
    label: "Write the synthesis",
    keys: ["X"],
    when: ({ chosen }) => chosen.peek().size > 0,
    run: (workspace, card) => workspace.focus(workspace.model.root ?? card, "synthesis"),
  },
  { label: "Choose none", keys: ["Escape"], unlisted: true, run: ({ chosen }) => (chosen.value = new Set()) },
];

const TIDY_COMMAND: Command = { label: "Tidy", keys: ["t"], when: onCanvas, run: (workspace) => void tidyCanvas(workspace) };

export const COMMAND_GROUPS: Record<string, Command[]> = {
  "Find your way": [
    { label: "Next mark", keys: ["j"], run: (workspace, card) => walkMarks(workspace, card, 1) },
    { label: "Previous mark", keys: ["k"], run: (workspace, card) => walkMarks(workspace, card, -1) },
    { label: "Open the mark's branch", keys: ["Enter", "l"], run: openWalkedOrFirst },
    { label: "Back to the origin", keys: ["h"], run: (workspace, card) => workspace.visitOrigin(card) },
    { label: "Next sibling", keys: ["J"], run: (workspace, card) => visitSibling(workspace, card, 1) },
    { label: "Previous sibling", keys: ["K"], run: (workspace, card) => visitSibling(workspace, card, -1) },
    { label: "Next unread", keys: ["u"], run: visitUnread },
    { label: "Reader or canvas", keys: ["r"], run: toggleReader },
    { label: "Outline", keys: ["o"], run: ({ outlineOpen }) => (outlineOpen.value = !outlineOpen.peek()) },
    { label: "Search", keys: ["Mod+k", "/"], run: ({ dialog }) => (dialog.value = "search") },
    { label: "Larger text", keys: [">"], run: () => stepTextScale(1) },
    { label: "Smaller text", keys: ["<"], run: () => stepTextScale(-1) },
    { label: "These keys", keys: ["?"], run: ({ dialog }) => (dialog.value = "keys") },
  ],
  Cards: [
    ...(IS_LIVE ? [...WRITING_COMMANDS, ...ASKING_COMMANDS] : []),
    {
      label: "Collapse or expand",
      keys: ["c"],
      when: onCanvas,
      run: (workspace, card) => workspace.setCollapsed(card, !card.node.collapsed),
    },
    ...COPYING_COMMANDS,
    ...(IS_LIVE ? [...KEEPING_COMMANDS, DELETE_COMMAND] : []),
    { label: "Undo", keys: ["Mod+z"], run: undo },
  ],
  Canvas: [
    { label: "Zoom in", keys: ["+", "="], when: onCanvas, run: ({ viewport }) => viewport.zoomBy(ZOOM_STEP) },
    { label: "Zoom out", keys: ["-"], when: onCanvas, run: ({ viewport }) => viewport.zoomBy(1 / ZOOM_STEP) },
    {
      label: "Zoom to this card",
      keys: ["0"],
      when: onCanvas,
      run: ({ viewport }, card) => viewport.flyTo(viewport.readingCamera(card.box)),
    },
    { label: "Zoom to fit", keys: ["f"], when: onCanvas, run: (workspace) => workspace.fitAll() },
    ...(IS_LIVE ? [TIDY_COMMAND] : []),
    {
      label: "Pan",
      keys: arrows(""),
      shownAs: "arrows",
      when: onCanvas,
      run: ({ viewport }, _, key) => viewport.nudge(-direction(key)[0] * PAN_STEP, -direction(key)[1] * PAN_STEP),
    },
    {
      label: "Move the card",
      keys: arrows("Shift+"),
      shownAs: "Shift arrows",
      when: onCanvas,
      run(workspace, card, key) {
        const [{ rect }, [dx, dy]] = [card, direction(key)];
        if (rect) moveCard(workspace, card, { ...rect, x: rect.x + dx * CARD_STEP, y: rect.y + dy * CARD_STEP });
      },
    },
    {
      label: "Resize the card",
      keys: arrows("Alt+Shift+"),
      shownAs: "Alt Shift arrows",
      when: (workspace, card) => onCanvas(workspace) && !card.node.collapsed,
      run: (workspace, card, key) =>
        moveCard(
          workspace,
          card,
          resized(card, card.box, direction(key)[0] * CARD_STEP, direction(key)[1] * CARD_STEP),
        ),
    },
  ],
};
