import type { Node, Presence } from "../api/types";
import type { Connection } from "./link";

export type Tone = "live" | "busy" | "idle" | "warn" | "danger";

/** What the person can do about an ask that is not getting its answer. */
export type Remedy = "stop" | "ask-again" | "send-to-anyone" | "call-an-agent";

export interface AskStatus {
  tone: Tone;
  text: string;
  remedies: Remedy[];
}

export interface Surroundings {
  connection: Connection;
  agents: readonly Presence[];
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** An agent's name, numbered when several from the same host are here. */
export function agentName(agent: { id: string; name: string }, agents: readonly Presence[]): string {
  const namesakes = agents
    .filter(({ name }) => name === agent.name)
    .map(({ id }) => id)
    .toSorted();
  const index = namesakes.indexOf(agent.id);
  return namesakes.length > 1 && index >= 0 ? `${agent.name} ${index + 1}` : agent.name;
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
  if (connection === "lost") return { tone: "warn", text: "Saved. Reconnecting to the daemon…", remedies: [] };

  if (ask?.state === "claimed") {
    const holder = agents.find((agent) => agent.node_id === node.id);
    const author = holder ?? node.author;
    const name = author ? agentName(author, agents) : "An agent";
    if (holder?.silent) return { tone: "warn", text: `${name} has gone quiet.`, remedies: ["stop"] };
    if (!holder)
      return { tone: "idle", text: `Waiting to hear from ${author ? name : "the agent"}…`, remedies: ["stop"] };
    return { tone: "busy", text: `${name} is answering…`, remedies: ["stop"] };
  }

  const { addressed_to: addressee, not_for: excluded } = ask ?? {};
  if (addressee) {
    return agents.some(({ id }) => id === addressee.id)
      ? { tone: "idle", text: `Waiting for ${agentName(addressee, agents)}…`, remedies: ["send-to-anyone", "stop"] }
      : { tone: "warn", text: `Saved for ${addressee.name}, who has left.`, remedies: ["send-to-anyone"] };
  }
  if (excluded && agents.every(({ id }) => id === excluded.id)) {
    return { tone: "warn", text: "Saved. No other agent is here.", remedies: ["send-to-anyone", "call-an-agent"] };
  }
  if (agents.length === 0) return { tone: "warn", text: "Saved. No agent is here.", remedies: ["call-an-agent"] };
  return { tone: "idle", text: "Waiting for an agent to be free…", remedies: ["stop"] };
}

/** The pages are there whatever becomes of it, so it is never a failure of the card. */
function transcriptionStatus(node: Node, agents: readonly Presence[]): AskStatus | undefined {
  if (node.status !== "pending") return undefined;
  const holder = agents.find((agent) => agent.node_id === node.id);
  if (!holder) return { tone: "idle", text: "Waiting for an agent to transcribe it…", remedies: ["stop"] };
  const name = agentName(holder, agents);
  return holder.silent
    ? { tone: "idle", text: `${name} has gone quiet.`, remedies: ["stop"] }
    : { tone: "busy", text: `${name} is transcribing…`, remedies: ["stop"] };
}

/** One line on who is here. */
export function presenceSummary({ connection, agents }: Surroundings): { tone: Tone; text: string } {
  if (connection === "connecting") return { tone: "idle", text: "Connecting…" };
  if (connection === "lost") return { tone: "danger", text: "Reconnecting…" };
  const [first] = agents;
  if (!first) return { tone: "warn", text: "No agent is here" };
  if (agents.length === 1) return { tone: agentTone(first), text: `${first.name} is ${agentActivity(first)}` };
  const doing = ["answering", "listening"]
    .map((activity) => ({ activity, count: agents.filter((agent) => agentActivity(agent) === activity).length }))
    .find(({ count }) => count > 0);
  const text = plural(agents.length, "agent") + (doing ? `, ${doing.count} ${doing.activity}` : "");
  return { tone: doing ? (doing.activity === "answering" ? "busy" : "live") : "idle", text };
}

export function agentActivity({ activity, silent, node_id }: Presence): string {
  if (silent) return "quiet";
  if (activity === "answering") return node_id ? "answering" : "busy in another hole";
  return activity === "listening" ? "listening" : "between calls";
}

export function agentTone({ activity, silent }: Presence): Tone {
  if (silent) return "warn";
  return ({ listening: "live", answering: "busy", between: "idle" } as const)[activity];
}
