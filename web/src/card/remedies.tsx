// What the person can do about an ask that is not getting its answer.
import { askAgain, readdress, resend } from "../model/asks";
import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import { disclosure, type PresentResponder, respondersAmong } from "../model/responders";
import { heldCreation, type Remedy } from "../model/status";
import { parentIdOf } from "../model/writes";
import { useModel, useOverlays } from "../state/context";
import { attachedAgents, setFollowing } from "../sync/setup";
import { Problem } from "../ui/message";
import { Copyable } from "../ui/notice";
import { useAction, useLoaded } from "../ui/use-request";

const stop = (model: HoleModel, card: Card) => model.write({ type: "stop", nodeId: card.id });

const BUTTONS: Partial<Record<Remedy, { label: string; run: (model: HoleModel, card: Card) => void }>> = {
  stop: { label: "Stop", run: stop },
  "keep-the-text": { label: "Keep this text", run: stop },
  "ask-again": { label: "Ask again", run: askAgain },
  "send-to-anyone": { label: "Send to anyone", run: readdress },
};

export function Remedies({ card, remedies }: { card: Card; remedies: Remedy[] }) {
  const model = useModel();
  const { dialog } = useOverlays();
  const held = card.isProvisional ? heldCreation(model, card) : undefined;
  return (
    <>
      <div class="actions">
        {remedies.map((name) => {
          const remedy = BUTTONS[name];
          return remedy && <Action key={name} label={remedy.label} run={() => remedy.run(model, card)} />;
        })}
        {card.node.ask?.problem && <Action label="Choose who answers" run={() => (dialog.value = "connect")} />}
        {held?.refusal && (
          <Action label={card.parent || !parentIdOf(held.write) ? "Try again" : "Send without its parent"} run={() => resend(model, held)} />
        )}
        {held?.refusal && <Action label="Discard" run={() => model.link.discard(held)} />}
      </div>
      {remedies.includes("use-a-responder") && <ResponderOffers card={card} />}
      {remedies.includes("call-an-agent") && <CallAnAgent />}
    </>
  );
}

function ResponderOffers({ card }: { card: Card }) {
  const model = useModel();
  const { ask } = card.node;
  const responders = respondersAmong(model.link.agents.value).filter(
    ({ id, responder }) => id !== ask?.not_for?.id && (!card.node.pdf || responder.images),
  );
  // An ask that was addressed to nobody fell to the first on standby.
  const failed = ask?.problem && (ask.addressed_to ?? responders.find(({ responder }) => responder.standby))?.id;
  return responders.map((agent) => (
    <ResponderOffer
      key={agent.id}
      agent={agent}
      label={agent.id === failed ? "Retry" : `Answer with ${agent.responder.name}`}
      cards={[card]}
    />
  ));
}

/** A button that hands asks to a responder, beside what that means for the person's text. */
export function ResponderOffer({ agent, label, cards }: { agent: PresentResponder; label: string; cards: readonly Card[] }) {
  const model = useModel();
  return (
    <div class="responder-offer">
      <Action label={label} run={() => cards.forEach((card) => readdress(model, card, agent.id))} />
      <span>{disclosure(agent.responder)}</span>
    </div>
  );
}

function Action({ label, run }: { label: string; run: () => void }) {
  return (
    <button type="button" class="button" onClick={run}>
      {label}
    </button>
  );
}

export function CallAnAgent() {
  const { dialog } = useOverlays();
  const model = useModel();
  return (
    <div class="call-an-agent">
      <Followers />
      {respondersAmong(model.link.agents.value).length === 0 && (
        <button type="button" class="button primary" onClick={() => (dialog.value = "connect")}>
          Choose who answers
        </button>
      )}
      <span>To bring an agent here, tell it:</span>
      <Copyable text={model.resumePrompt.value} what="Prompt" />
    </div>
  );
}

/** Each agent that has opened a hole can be let into the others. */
function Followers() {
  const { link, hole } = useModel();
  const { value, reload } = useLoaded(attachedAgents, link.agents.value.length);
  const { problem, run } = useAction(reload);
  return (
    <>
      {value?.agents.map(({ id, name, hole_id, hole_title, following }) => (
        <div key={id} class="responder-offer">
          <Action label={following ? `Stop ${name} following you` : `Let ${name} follow you`} run={() => run(() => setFollowing(id, !following))} />
          <span>
            {following ? "It gets" : hole_id === hole.value.hole_id ? "It would get" : `It is in “${hole_title}”, and would get`} the asks of every hole.
          </span>
        </div>
      ))}
      <Problem text={problem} />
    </>
  );
}
