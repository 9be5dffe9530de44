// What the person can do about an ask that is not getting its answer.
import { askAgain, readdress, resend } from "../model/asks";
import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import { disclosure, type PresentResponder, respondersAmong } from "../model/responders";
import { heldCreation, type Remedy } from "../model/status";
import { parentIdOf } from "../model/writes";
import { useModel } from "../state/context";
import { Copyable } from "../ui/notice";

const stop = (model: HoleModel, card: Card) => model.write({ type: "stop", nodeId: card.id });

const BUTTONS: Partial<Record<Remedy, { label: string; run: (model: HoleModel, card: Card) => void }>> = {
  stop: { label: "Stop", run: stop },
  "keep-the-text": { label: "Keep this text", run: stop },
  "ask-again": { label: "Ask again", run: askAgain },
  "send-to-anyone": { label: "Send to anyone", run: readdress },
};

export function Remedies({ card, remedies }: { card: Card; remedies: Remedy[] }) {
  const model = useModel();
  const held = card.isProvisional ? heldCreation(model, card) : undefined;
  return (
    <>
      <div class="actions">
        {remedies.map((name) => {
          const remedy = BUTTONS[name];
          return remedy && <Action key={name} label={remedy.label} run={() => remedy.run(model, card)} />;
        })}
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
  const responders = respondersAmong(model.link.agents.value).filter(({ id }) => id !== ask?.not_for?.id);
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
  return (
    <div class="call-an-agent">
      <span>To bring an agent here, tell it:</span>
      <Copyable text={useModel().resumePrompt.value} what="Prompt" />
    </div>
  );
}
