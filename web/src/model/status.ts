// Where an ask stands, in words, and what the person can do about it.
import type { Ask, Node, Presence } from "../api/types";
import { type AskChange, type Card, showsEarlierText } from "./card";
import { IS_LIVE } from "./link";
import type { HoleModel } from "./model";
import { agentName, type Surroundings, type Tone } from "./presence";
import { attachedAmong, standingBy } from "./responders";
import { type HeldCreation, isCreation, parentIdOf } from "./writes";

export type Remedy = "stop" | "keep-the-text" | "ask-again" | "send-to-anyone" | "use-a-responder" | "call-an-agent";

interface AskStatus {
  tone: Tone;
  text: string;
  remedies: Remedy[];
}

const UNSENT: Record<AskChange, { sending?: string; held: string }> = {
  again: { sending: "Sending…", held: "The ask" },
  readdress: { sending: "Sending…", held: "Your choice of who answers" },
  stop: { sending: "Stopping…", held: "Stop" },
  version: { held: "Your choice of version" },
  rewrite: { held: "Your edit" },
};

export function heldCreation({ link }: HoleModel, card: Card): HeldCreation | undefined {
  return link.held.value.find((held): held is HeldCreation => isCreation(held.write) && held.write.nodeId === card.id);
}

/** Where a card stands, from the moment it is typed until it is answered. */
export function statusOf(model: HoleModel, card: Card): AskStatus | undefined {
  const { link } = model;
  if (!IS_LIVE) {
    const text = { answered: undefined, stopped: "Stopped before the end.", pending: "Not answered yet." }[card.node.status];
    return text === undefined ? undefined : { tone: "idle", text, remedies: [] };
  }
  const unsent = card.unsent.value && unsentStatus(card.unsent.value, link.obstacle.value);
  if (unsent) return unsent;
  if (!card.isProvisional)
    return askStatus(card.node, { connection: link.connection.value, agents: link.agents.value });
  const held = heldCreation(model, card);
  if (held?.refusal) {
    const isOrphan = parentIdOf(held.write) !== undefined && !card.parent;
    const cause = isOrphan ? "The card it was about has been deleted." : held.refusal;
    return { tone: "danger", text: `Not sent. ${cause}`, remedies: [] };
  }
  const obstacle = held && link.obstacle.value;
  if (obstacle) return { tone: "warn", text: `Held in this browser until it can be sent. ${obstacle}`, remedies: [] };
  return card.node.kind === "answer" ? { tone: "idle", text: "Sending…", remedies: [] } : undefined;
}

function unsentStatus(change: AskChange, obstacle: string | undefined): AskStatus | undefined {
  const { sending, held } = UNSENT[change];
  if (obstacle) return { tone: "warn", text: `${held} is held in this browser until it can be sent. ${obstacle}`, remedies: [] };
  return sending === undefined ? undefined : { tone: "idle", text: sending, remedies: [] };
}

/** Where an ask that the daemon has stands. Undefined once it is answered. */
export function askStatus(node: Node, { connection, agents }: Surroundings): AskStatus | undefined {
  const { ask } = node;
  if (node.status === "answered") return undefined;
  if (node.pdf) return transcriptionStatus(node, agents);
  if (node.status === "stopped") {
    return { tone: ask?.problem ? "danger" : "idle", text: ask?.problem ?? "Stopped.", remedies: ["ask-again"] };
  }
  if (connection === "connecting") return { tone: "idle", text: "Saved.", remedies: [] };
  if (connection === "lost") return { tone: "warn", text: "Saved. Reconnecting to the daemon…", remedies: ["stop"] };

  if (ask?.state === "claimed") {
    const holder = holderOf(node, agents);
    const author = holder ?? (showsEarlierText(node) ? undefined : node.author);
    const name = author ? agentName(author, agents) : "An agent";
    if (holder?.silent) return { tone: "warn", text: `${name} has gone quiet.`, remedies: ["stop"] };
    if (!holder)
      return { tone: "idle", text: `Waiting to hear from ${author ? name : "the agent"}…`, remedies: ["stop"] };
    return { tone: "busy", text: `${name} is answering…`, remedies: ["stop"] };
  }

  const queued = ask && queuedStatus(ask, agents);
  if (!queued || !showsEarlierText(node) || queued.remedies.includes("stop")) return queued;
  // This stays in sight over the text, so it is kept short, and can be ended.
  return { ...queued, remedies: [...queued.remedies.filter((each) => each !== "call-an-agent"), "keep-the-text"] };
}

function holderOf({ id }: Node, agents: readonly Presence[]): Presence | undefined {
  return agents.find(({ node_id, other_node_ids }) => node_id === id || other_node_ids?.includes(id));
}

function queuedStatus({ addressed_to: addressee, not_for: excluded, saved, problem }: Ask, agents: readonly Presence[]): AskStatus {
  if (problem) {
    const remedies: Remedy[] = addressee ? ["send-to-anyone", "use-a-responder"] : ["use-a-responder"];
    return { tone: "danger", text: `Saved, but not answered. ${problem}`, remedies };
  }
  if (addressee) {
    return agents.some(({ id }) => id === addressee.id)
      ? { tone: "idle", text: `Waiting for ${agentName(addressee, agents)}…`, remedies: ["send-to-anyone", "stop"] }
      : { tone: "warn", text: `Saved for ${addressee.name}, who has left.`, remedies: ["send-to-anyone", "use-a-responder", "call-an-agent"] };
  }
  const eligible = agents.filter(({ id }) => id !== excluded?.id);
  if (attachedAmong(eligible).length > 0) return { tone: "idle", text: "Waiting for an agent to be free…", remedies: ["stop"] };
  const standby = standingBy(eligible);
  if (standby && !saved) return { tone: "idle", text: `Waiting for ${standby.name}…`, remedies: ["stop"] };
  if (standby) return { tone: "warn", text: "Saved from earlier. It waits for your say, or for an agent.", remedies: ["use-a-responder"] };
  return excluded
    ? { tone: "warn", text: "Saved. No other agent is here.", remedies: ["send-to-anyone", "use-a-responder", "call-an-agent"] }
    : { tone: "warn", text: "Saved. No agent is here.", remedies: ["use-a-responder", "call-an-agent"] };
}

/** The pages are there whatever becomes of it, so it is never a failure of the card. */
function transcriptionStatus(node: Node, agents: readonly Presence[]): AskStatus | undefined {
  if (node.status !== "pending") return undefined;
  const holder = holderOf(node, agents);
  if (node.ask?.problem) return { tone: "warn", text: `Not transcribed. ${node.ask.problem}`, remedies: ["stop", "use-a-responder"] };
  if (!holder) return { tone: "idle", text: "Waiting for an agent to transcribe it…", remedies: node.ask?.saved ? ["stop", "use-a-responder"] : ["stop"] };
  const name = agentName(holder, agents);
  return holder.silent
    ? { tone: "idle", text: `${name} has gone quiet.`, remedies: ["stop"] }
    : { tone: "busy", text: `${name} is transcribing…`, remedies: ["stop"] };
}
