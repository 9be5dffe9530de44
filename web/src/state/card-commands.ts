import { asMarkdown } from "../model/as-markdown";
import { askAgain, readdress } from "../model/asks";
import type { Card } from "../model/card";
import { IS_LIVE } from "../model/link";
import type { HoleModel } from "../model/model";
import { agentName } from "../model/presence";
import { offersChoice } from "../model/responders";
import { cardQuery } from "../model/view";
import type { MenuItem } from "../ui/menu";
import { copyText } from "../ui/toasts";
import { type Command, menuItems } from "./command";
import type { Display } from "./display";
import type { Edits } from "./edits";
import { lookItems } from "./look-items";
import type { Navigation } from "./navigation";
import type { Overlays } from "./overlays";
import type { CardSelection } from "./selection";
import type { Sender } from "./sender";
import type { TextEdits } from "./text-edits";
import type { Writing } from "./writing";

interface Needs {
  model: HoleModel;
  display: Display;
  selection: CardSelection;
  overlays: Overlays;
  navigation: Navigation;
  edits: Edits;
  sender: Sender;
  writing: Writing;
  textEdits: TextEdits;
}

const isSettledAnswer = ({ node, unsent }: Card) =>
  node.kind === "answer" && node.status !== "pending" && node.origin !== undefined && unsent.peek() !== "again";
const isNote = ({ node }: Card) => node.kind === "note";
const isStudied = ({ node }: Card) => node.kind !== "note" && node.status === "answered";

const MOST_CHOSEN = 1000;

/** The ids of a card and of what grew from it, the nearest first. */
function branchOf(card: Card): string[] {
  const branch = [card];
  for (const each of branch) if (branch.length < MOST_CHOSEN) branch.push(...each.children);
  return branch.slice(0, MOST_CHOSEN).map(({ id }) => id);
}

/** What can be done to one card, by key or from its menu. */
export class CardCommands {
  readonly asking: Command[];
  readonly keeping: Command[];
  readonly copying: Command[];
  readonly deleting: Command[];
  readonly #model: HoleModel;

  constructor(stores: Needs) {
    this.#model = stores.model;
    this.asking = IS_LIVE ? askingCommands(stores) : [];
    this.keeping = IS_LIVE ? keepingCommands(stores) : [];
    this.copying = copyingCommands(stores);
    this.deleting = IS_LIVE ? [deleteCommand(stores)] : [];
  }

  menu(card: Card): MenuItem[][] {
    return [
      menuItems(this.asking, card),
      IS_LIVE ? addressItems(this.#model, card) : [],
      menuItems([...this.keeping, ...this.copying], card),
      IS_LIVE ? lookItems(this.#model, card) : [],
      menuItems(this.deleting, card),
    ];
  }
}

function askingCommands({ model, selection, sender, writing, textEdits }: Needs): Command[] {
  return [
    { label: "Edit the text", keys: ["e"], when: ({ node }) => node.kind !== "note" && !node.pdf && !node.document?.folder, run: (card) => writing.edit(card) },
    { label: "Edit the note", keys: ["e"], unlisted: true, when: isNote, run: (card) => writing.edit(card) },
    { label: "Turn into an ask", when: isNote, run: (card) => textEdits.turnIntoAsk(card) },
    {
      label: "Stop the answer",
      when: ({ node }) => node.status === "pending" && !node.pdf,
      run: (card) => model.write({ type: "stop", nodeId: card.id }),
    },
    { label: "Ask again", when: isSettledAnswer, run: (card) => askAgain(model, card) },
    {
      label: "Get a second opinion",
      when: (card) => isSettledAnswer(card) && card.node.author !== undefined,
      run: (card) => sender.askSecondOpinion(card),
    },
    { label: "Quiz me", keys: ["q"], when: isStudied, run: (card) => sender.ask({ parent: card }, { question: "", mode: "quiz" }) },
    {
      label: "Quiz me on this branch",
      when: (card) => isStudied(card) && card.children.some(({ node }) => node.kind === "answer"),
      run: (card) => sender.ask({ parent: card }, { question: "", mode: "quiz", synthesis: branchOf(card) }),
    },
    { label: "Tutor me", when: isStudied, run: (card) => sender.ask({ parent: card }, { question: "", mode: "tutor" }) },
    {
      label: "Choose for a synthesis",
      keys: ["x"],
      when: (card) => !selection.chosen.peek().has(card),
      run: (card) => selection.toggleChosen(card),
    },
    {
      label: "Leave out of the synthesis",
      keys: ["x"],
      unlisted: true,
      when: (card) => selection.chosen.peek().has(card),
      run: (card) => selection.toggleChosen(card),
    },
  ];
}

function keepingCommands({ model, overlays, navigation }: Needs): Command[] {
  const setDocked = (card: Card, docked: boolean) => model.write({ type: "patch", nodeId: card.id, body: { docked } });
  return [
    {
      label: "Rename",
      keys: ["F2"],
      run(card) {
        navigation.reach(card, "header");
        overlays.renaming.value = card;
      },
    },
    { label: "Make it a card", when: (card) => card.isDocked, run: (card) => setDocked(card, false) },
    {
      label: "Move to the margin",
      when: (card) => isNote(card) && !card.node.docked && card.parent !== undefined && card.children.length === 0,
      run: (card) => setDocked(card, true),
    },
  ];
}

function copyingCommands({ model, display }: Needs): Command[] {
  return [
    {
      label: "Copy link",
      keys: ["y"],
      run: (card) => void copyText(new URL(cardQuery(card.id, display.mode.peek()), location.href).href, "Link"),
    },
    { label: "Copy as Markdown", keys: ["m"], run: (card) => void copyText(asMarkdown(model, [card]), "Card") },
    {
      label: "Copy the trail as Markdown",
      keys: ["M"],
      when: (card) => card.parent !== undefined,
      run: (card) => void copyText(asMarkdown(model, card.trail), "Trail"),
    },
  ];
}

function deleteCommand({ model, edits }: Needs): Command {
  return {
    label: "Delete",
    // Backspace alone is too often the tail of some typing.
    keys: ["Delete", "Mod+Backspace"],
    danger: true,
    when: (card) => card !== model.root,
    run: (card) => edits.deleteCard(card),
  };
}

/** With several agents here, a waiting or finished ask can go to any one of them. */
function addressItems(model: HoleModel, card: Card): MenuItem[] {
  const agents = model.link.agents.value;
  const isQueued = card.node.ask?.state === "queued";
  if (!offersChoice(agents) || !(isQueued || isSettledAnswer(card))) return [];
  // It takes eyes to transcribe a PDF.
  return agents.filter(({ responder }) => !(responder && card.node.pdf) || responder.images).map((agent) =>
    isQueued
      ? { label: `Send to ${agentName(agent, agents)}`, run: () => readdress(model, card, agent.id) }
      : { label: `Ask ${agentName(agent, agents)} again`, run: () => askAgain(model, card, agent.id) },
  );
}
