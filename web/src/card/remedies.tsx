// What the person can do about an ask that is not getting its answer.
import type { Card } from "../model/card";
import { disclosure, type PresentResponder, respondersAmong } from "../model/responders";
import { heldCreation, type Remedy } from "../model/status";
import { useWorkspace } from "../state/context";
import { askAgain, readdress, resend } from "../state/send";
import type { Workspace } from "../state/workspace";
import { Copyable } from "../ui/notice";

const stop = ({ model }: Workspace, card: Card) => model.write({ type: "stop", nodeId: card.id });

const BUTTONS: Partial<Record<Remedy, { label: string; run: (workspace: Workspace, card: Card) => void }>> = {
  stop: { label: "Stop", run: stop },
  "keep-the-text": { label: "Keep this text", run: stop },
  "ask-again": { label: "Ask again", run: askAgain },
  "send-to-anyone": { label: "Send to anyone", run: readdress },
};

export function Remedies({ card, remedies }: { card: Card; remedies: Remedy[] }) {
  const workspace = useWorkspace();
  const { model } = workspace;
  const held = card.isProvisional ? heldCreation(model, card) : undefined;
  return (
    <>
      <div class="actions">
        {remedies.map((name) => {
          const remedy = BUTTONS[name];
          return remedy && <Action key={name} label={remedy.label} run={() => remedy.run(workspace, card)} />;
        })}
        {held?.refusal && (
          <Action label={card.parent ? "Try again" : "Send without its parent"} run={() => resend(workspace, held)} />
        )}
        {held?.refusal && <Action label="Discard" run={() => model.link?.discard(held)} />}
      </div>
      {remedies.includes("use-a-responder") && <ResponderOffers card={card} />}
      {remedies.includes("call-an-agent") && <CallAnAgent />}
    </>
  );
}

function ResponderOffers({ card }: { card: Card }) {
  const workspace = useWorkspace();
  const { ask } = card.node;
  const responders = respondersAmong(workspace.model.link?.agents.value ?? []).filter(({ id }) => id !== ask?.not_for?.id);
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
  const workspace = useWorkspace();
  return (
    <div class="responder-offer">
      <Action label={label} run={() => cards.forEach((card) => readdress(workspace, card, agent.id))} />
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
      <Copyable text={useWorkspace().model.resumePrompt.value} what="Prompt" />
    </div>
  );
}
