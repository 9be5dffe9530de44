import { turnIntoAsk } from "../card/note-editor";
import { asMarkdown } from "../model/as-markdown";
import type { Card } from "../model/card";
import { IS_LIVE } from "../model/link";
import { agentName } from "../model/presence";
import { offersChoice } from "../model/responders";
import { cardQuery } from "../model/view";
import type { MenuItem } from "../ui/menu";
import { copyText } from "../ui/toasts";
import { type Command, menuItems } from "./command";
import { deleteCard } from "./edits";
import { askAgain, askSecondOpinion, readdress } from "./send";
import type { Workspace } from "./workspace";
import { editNote } from "./writing";

const isSettledAnswer = (_: Workspace, { node, unsent }: Card) =>
  node.kind === "answer" && node.status !== "pending" && node.origin !== undefined && unsent.peek() !== "again";
const isNote = (_: Workspace, { node }: Card) => node.kind === "note";
const setDocked = ({ model }: Workspace, card: Card, docked: boolean) =>
  model.write({ type: "patch", nodeId: card.id, body: { docked } });

export const ASKING_COMMANDS: Command[] = [
  { label: "Edit the note", keys: ["e"], when: isNote, run: editNote },
  { label: "Turn into an ask", when: isNote, run: turnIntoAsk },
  {
    label: "Stop the answer",
    when: (_, { node }) => node.status === "pending" && !node.pdf,
    run: ({ model }, card) => model.write({ type: "stop", nodeId: card.id }),
  },
  { label: "Ask again", when: isSettledAnswer, run: askAgain },
  {
    label: "Get a second opinion",
    when: (workspace, card) => isSettledAnswer(workspace, card) && card.node.author !== undefined,
    run: askSecondOpinion,
  },
  {
    label: "Choose for a synthesis",
    keys: ["x"],
    when: ({ chosen }, card) => !chosen.peek().has(card),
    run: (workspace, card) => workspace.toggleChosen(card),
  },
  {
    label: "Leave out of the synthesis",
    keys: ["x"],
    unlisted: true,
    when: ({ chosen }, card) => chosen.peek().has(card),
    run: (workspace, card) => workspace.toggleChosen(card),
  },
];

export const KEEPING_COMMANDS: Command[] = [
  {
    label: "Rename",
    keys: ["F2"],
    run(workspace, card) {
      workspace.reach(card, "header");
      workspace.renaming.value = card;
    },
  },
  {
    label: "Make it a card",
    when: (_, card) => card.isDocked,
    run: (workspace, card) => setDocked(workspace, card, false),
  },
  {
    label: "Move to the margin",
    when: (workspace, card) =>
      isNote(workspace, card) && !card.node.docked && card.parent !== undefined && card.children.length === 0,
    run: (workspace, card) => setDocked(workspace, card, true),
  },
];

export const COPYING_COMMANDS: Command[] = [
  {
    label: "Copy link",
    keys: ["y"],
    run: ({ mode }, card) => void copyText(new URL(cardQuery(card.id, mode.peek()), location.href).href, "Link"),
  },
  { label: "Copy as Markdown", keys: ["m"], run: ({ model }, card) => void copyText(asMarkdown(model, [card]), "Card") },
  {
    label: "Copy the trail as Markdown",
    keys: ["M"],
    when: (_, card) => card.parent !== undefined,
    run: ({ model }, card) => void copyText(asMarkdown(model, card.trail), "Trail"),
  },
];

export const DELETE_COMMAND: Command = {
  label: "Delete",
  // Backspace alone is too often the tail of some typing.
  keys: ["Delete", "Mod+Backspace"],
  danger: true,
  when: ({ model }, card) => card !== model.root,
  run: deleteCard,
};

export function cardMenu(workspace: Workspace, card: Card): MenuItem[][] {
  const items = (commands: Command[]) => menuItems(commands, workspace, card);
  if (!IS_LIVE) return [items(COPYING_COMMANDS)];
  return [
    items(ASKING_COMMANDS),
    addressItems(workspace, card),
    items([...KEEPING_COMMANDS, ...COPYING_COMMANDS]),
    items([DELETE_COMMAND]),
  ];
}

/** With several agents here, a waiting or finished ask can go to any one of them. */
function addressItems(workspace: Workspace, card: Card): MenuItem[] {
  const agents = workspace.model.link?.agents.value ?? [];
  const isQueued = card.node.ask?.state === "queued";
  if (!offersChoice(agents) || !(isQueued || isSettledAnswer(workspace, card))) return [];
  // A responder cannot transcribe a PDF.
  return agents.filter(({ responder }) => !(responder && card.node.pdf)).map((agent) =>
    isQueued
      ? { label: `Send to ${agentName(agent, agents)}`, run: () => readdress(workspace, card, agent.id) }
      : { label: `Ask ${agentName(agent, agents)} again`, run: () => askAgain(workspace, card, agent.id) },
  );
}
