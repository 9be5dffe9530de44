// Who is here, in words.
import type { Connection } from "../api/live";
import type { Presence } from "../api/types";
import { plural } from "../ui/plural";
import { attachedAmong, modelAndPlace, respondersAmong, standingBy } from "./responders";

export type Tone = "live" | "busy" | "idle" | "warn" | "danger";

export interface Surroundings {
  connection: Connection;
  agents: readonly Presence[];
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

export interface Summary {
  tone: Tone;
  text: string;
  /** A word or two, for a narrow screen. */
  brief: string;
}

/** One line on who is here. */
export function presenceSummary({ connection, agents: everyone }: Surroundings): Summary {
  if (connection === "connecting") return { tone: "idle", text: "Connecting…", brief: "" };
  if (connection === "lost") return { tone: "danger", text: "Reconnecting…", brief: "Offline" };
  const agents = attachedAmong(everyone);
  const [first] = agents;
  if (!first) {
    const stepsIn = respondersAmong(everyone).find(({ node_id }) => node_id) ?? standingBy(everyone);
    if (!stepsIn) return { tone: "warn", text: "No agent is here", brief: "No agent" };
    const { responder } = stepsIn;
    return { tone: agentTone(stepsIn), text: modelAndPlace(responder), brief: responder.model ?? responder.name };
  }
  if (agents.length === 1) return { tone: agentTone(first), text: `${first.name} is ${agentActivity(first)}`, brief: first.name };
  const doing = ["answering", "listening"]
    .map((activity) => ({ activity, count: agents.filter((agent) => agentActivity(agent) === activity).length }))
    .find(({ count }) => count > 0);
  const brief = plural(agents.length, "agent");
  if (!doing) return { tone: "idle", text: brief, brief };
  return { tone: doing.activity === "answering" ? "busy" : "live", text: `${brief}, ${doing.count} ${doing.activity}`, brief };
}

export function agentActivity({ activity, silent, node_id, responder }: Presence): string {
  if (silent) return "quiet";
  if (activity === "answering") return node_id ? "answering" : "busy in another hole";
  if (responder) return responder.standby ? "on standby, for when no agent is here" : "here for asks addressed to it";
  return activity === "listening" ? "listening" : "between calls";
}

export function agentTone({ activity, silent }: Presence): Tone {
  if (silent) return "warn";
  return ({ listening: "live", answering: "busy", between: "idle" } as const)[activity];
}
