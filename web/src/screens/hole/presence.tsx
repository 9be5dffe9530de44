import { useLayoutEffect, useState } from "preact/hooks";
import { CallAnAgent, ResponderOffer } from "../../card/remedies";
import type { Card } from "../../model/card";
import type { HoleLink } from "../../model/link";
import type { HoleModel } from "../../model/model";
import { agentActivity, agentName, agentTone, presenceSummary, type Summary } from "../../model/presence";
import { awaitsSay, disclosure, respondersAmong, standingBy } from "../../model/responders";
import { useModel, useNavigation, useOverlays } from "../../state/context";
import { UNREACHABLE } from "../../ui/errors";
import { Floating } from "../../ui/floating";
import { Message } from "../../ui/message";
import { plural } from "../../ui/plural";
import { isNarrow } from "../../ui/preferences";

const NOT_SAVING: Summary = { tone: "danger", text: "Changes are not being saved", brief: "Not saving" };

/** The asks that a responder could be told to take. Empty if there is no responder. */
function backlogOf({ link, waiting }: HoleModel): Card[] {
  const agents = link.agents.value;
  return respondersAmong(agents).length > 0 ? waiting.value.filter(({ node }) => awaitsSay(node, agents)) : [];
}

/** Says who is here, and opens the details. */
export function PresenceButton({ link }: { link: HoleLink }) {
  const [anchor, setAnchor] = useState<HTMLElement | undefined>(undefined);
  const summary = presenceSummary({ connection: link.connection.value, agents: link.agents.value });
  const cannotSave = link.connection.value === "open" && link.obstacle.value !== undefined;
  const { tone, text, brief } = cannotSave ? NOT_SAVING : summary;
  const backlog = backlogOf(useModel()).length;
  const close = () => setAnchor(undefined);
  useLayoutEffect(close, [useOverlays().dialog.value]);
  return (
    <>
      <button
        type="button"
        class="presence"
        aria-expanded={anchor !== undefined}
        onClick={(event) => setAnchor(anchor ? undefined : event.currentTarget)}
      >
        <span class="dot" data-tone={tone} />
        <span class="presence-text wide-only" aria-live="polite">
          {text}
        </span>
        {isNarrow.value && (
          <span class="presence-text" aria-hidden="true">
            {brief}
          </span>
        )}
        {backlog > 0 && <span class="tag waiting wide-only">{backlog} saved</span>}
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
  const model = useModel();
  const navigation = useNavigation();
  const agents = link.agents.value;
  const waiting = model.waiting.value.filter((card) => !card.isProvisional);
  const [backlog, responders] = [backlogOf(model), respondersAmong(agents)];
  const held = link.held.value.length;
  const isUnattended = agents.length === responders.length && !standingBy(agents);
  const isLost = link.connection.value === "lost";

  const cardLink = (id: string | undefined, label?: string) => {
    const card = model.card(id);
    const visit = () => {
      onLeave();
      if (card) navigation.visit(card);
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
          <Message text={link.obstacle.value ?? UNREACHABLE} />{" "}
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
                {agent.every_hole && !agent.node_id && !agent.responder && ", for every hole"} {cardLink(agent.node_id)}
                {agent.responder && <p class="disclosure">{disclosure(agent.responder)}</p>}
              </span>
            </li>
          ))}
        </ul>
      )}
      {waiting.length > 0 && <p>{cardLink(waiting[0]?.id, plural(waiting.length, "ask"))} saved and waiting.</p>}
      {backlog.length > 0 &&
        responders.map((agent) => (
          <ResponderOffer
            key={agent.id}
            agent={agent}
            label={`Answer ${plural(backlog.length, "ask")} with ${agent.responder.name}`}
            cards={backlog}
          />
        ))}
      {!isLost && isUnattended && waiting.length === 0 && (
        <p>You can still ask. Your questions are saved until an agent comes.</p>
      )}
      {!isLost && <CallAnAgent />}
    </>
  );
}
