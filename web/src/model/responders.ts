// Responders are agents that live in the daemon. They are in every hole, so their being here says nothing of the rest.
import type { Node, Presence, Responder } from "../api/types";

export type PresentResponder = Presence & { responder: Responder };

export function respondersAmong(agents: readonly Presence[]): PresentResponder[] {
  return agents.filter((agent): agent is PresentResponder => agent.responder !== undefined);
}

/** Those that came of their own accord, and that Done lets go. */
export function attachedAmong(agents: readonly Presence[]): Presence[] {
  return agents.filter((agent) => !agent.responder);
}

/** The responder that would take a new ask addressed to nobody, if one would. */
export function standingBy(agents: readonly Presence[]): PresentResponder | undefined {
  return attachedAmong(agents).length > 0 ? undefined : respondersAmong(agents).find(({ responder }) => responder.standby);
}

/** Whether addressing an ask could change who takes it. */
export function offersChoice(agents: readonly Presence[]): boolean {
  return agents.length > 1 || agents[0]?.responder?.standby === false;
}

/** A queued question that no responder will take until the person says so. */
export function awaitsSay({ ask, pdf }: Node, agents: readonly Presence[]): boolean {
  if (ask?.state !== "queued" || pdf) return false;
  if (ask.problem) return true;
  if (!ask.addressed_to) return ask.saved;
  const addressee = agents.find(({ id }) => id === ask.addressed_to?.id);
  return !addressee || (addressee.responder !== undefined && ask.saved);
}

/** Such as "gemma3 at localhost:11434". */
export function modelAndPlace({ name, model, location, destination }: Responder): string {
  return `${model ?? name} ${location === "command" ? "through" : "at"} ${destination}`;
}

/** Which model answers, and where the person's text goes. */
export function disclosure({ name, model, location, destination }: Responder): string {
  const fate = {
    // A tunnel or a proxy looks like any local server, so nothing here can promise that the text stays.
    local: "goes to a program on this machine",
    remote: `is sent to ${destination}`,
    command: `goes to the program ${destination}, which may send it on`,
  };
  return `${model ?? name} answers. Your text ${fate[location]}.`;
}
