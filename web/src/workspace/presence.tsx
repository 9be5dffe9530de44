import { useState } from "preact/hooks";
import { CallAnAgent } from "../card/progress";
import type { HoleLink } from "../hole/link";
import { agentActivity, agentName, agentTone, plural, presenceSummary } from "../hole/status";
import { Floating } from "../ui/floating";
import { Message } from "../ui/notice";
import { useWorkspace } from "./context";

/** Says who is here, and opens the details. */
export function PresenceButton({ link }: { link: HoleLink }) {
  const [anchor, setAnchor] = useState<HTMLElement | undefined>(undefined);
  const summary = presenceSummary({ connection: link.connection.value, agents: link.agents.value });
  const cannotSave = link.connection.value === "open" && link.obstacle.value !== undefined;
  const { tone, text } = cannotSave ? { tone: "danger", text: "Changes are not being saved" } : summary;
  const close = () => setAnchor(undefined);
  return (
    <>
      <button
        type="button"
        class="presence"
        aria-expanded={anchor !== undefined}
        onClick={(event) => setAnchor(anchor ? undefined : event.currentTarget)}
      >
        <span class="dot" data-tone={tone} />
        <span class="presence-text" aria-live="polite">
          {text}
        </span>
      </button>
      {anchor && (
        <Floating anchor={anchor} label="Who is here" class="presence-panel" onClose={close}>
          <h2>{text}</h2>
          <Details link={link} onLeave={close} />
        </Floating>
      )}
    </>
  );
}

function Details({ link, onLeave }: { link: HoleLink; onLeave: () => void }) {
  const workspace = useWorkspace();
  const agents = link.agents.value;
  const waiting = workspace.model.waiting.value.filter((card) => !card.isProvisional);
  const held = link.held.value.length;
  const isLost = link.connection.value === "lost";

  const cardLink = (id: string | undefined, label?: string) => {
    const card = workspace.model.card(id);
    const visit = () => {
      onLeave();
      if (card) workspace.visit(card);
    };
    return (
      card && (
        <button type="button" class="link" onClick={visit}>
          {label ?? card.title}
        </button>
      )
    );
  };

  return (
    <>
      {(isLost || link.obstacle.value) && (
        <p>
          <Message
            text={link.obstacle.value ?? "The daemon is not answering. If you stopped it, run `rabbitholectl start`."}
          />{" "}
          Carry on: what you write is held in this browser and sent when it can be
          {held > 0 && ` (${plural(held, "change")} so far)`}.
        </p>
      )}
      {agents.length > 0 && (
        <ul>
          {agents.map((agent) => (
            <li key={agent.id}>
              <span class="dot" data-tone={agentTone(agent)} />
              <span>
                <strong>{agentName(agent, agents)}</strong> is {agentActivity(agent)}
                {agent.every_hole && !agent.node_id && ", for every hole"} {cardLink(agent.node_id)}
              </span>
            </li>
          ))}
        </ul>
      )}
      {waiting.length > 0 && <p>{cardLink(waiting[0]?.id, plural(waiting.length, "ask"))} saved and waiting.</p>}
      {!isLost && agents.length === 0 && waiting.length === 0 && (
        <p>You can still ask. Your questions are saved until an agent comes.</p>
      )}
      {!isLost && <CallAnAgent />}
    </>
  );
}
