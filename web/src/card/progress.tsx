import { useComputed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { askAgain, resend } from "../asking/send";
import type { Card } from "../hole/card";
import { IS_LIVE } from "../hole/link";
import type { HoleModel } from "../hole/model";
import { agentName, type AskStatus, askStatus, type Remedy } from "../hole/status";
import { type Creation, type HeldWrite, isCreation } from "../hole/writes";
import { IconButton } from "../ui/icon";
import { Copyable, Message } from "../ui/notice";
import { useWorkspace } from "../workspace/context";
import type { Workspace } from "../workspace/workspace";

type HeldCreation = HeldWrite & { write: Creation };

const REMEDIES: Partial<Record<Remedy, { label: string; run: (workspace: Workspace, card: Card) => void }>> = {
  stop: { label: "Stop", run: ({ model }, card) => model.write({ type: "stop", nodeId: card.id }) },
  "ask-again": { label: "Ask again", run: askAgain },
  "send-to-anyone": {
    label: "Send to anyone",
    run: ({ model }, card) => model.write({ type: "readdress", nodeId: card.id, body: {} }),
  },
};

function heldCreation({ link }: HoleModel, card: Card): HeldCreation | undefined {
  return link?.held.value.find((held): held is HeldCreation => isCreation(held.write) && held.write.nodeId === card.id);
}

/** Where a card stands, from the moment it is typed until it is answered. */
export function statusOf(model: HoleModel, card: Card): AskStatus | undefined {
  const { link } = model;
  if (!IS_LIVE || !link) return card.node.status === "answered" ? undefined : { tone: "idle", text: "Not answered.", remedies: [] };
  if (!card.isProvisional)
    return askStatus(card.node, { connection: link.connection.value, agents: link.agents.value });
  const held = heldCreation(model, card);
  if (held?.refusal) {
    const isOrphan = held.write.body.parent_node_id !== undefined && !card.parent;
    const cause = isOrphan ? "The card it was about has been deleted." : held.refusal;
    return { tone: "danger", text: `Not sent. ${cause}`, remedies: [] };
  }
  const obstacle = held && link.obstacle.value;
  if (obstacle) return { tone: "warn", text: `Held in this browser until it can be sent. ${obstacle}`, remedies: [] };
  return card.node.kind === "note" ? undefined : { tone: "idle", text: "Sending…", remedies: [] };
}

export function Progress({ card }: { card: Card }) {
  const status = statusOf(useWorkspace().model, card);
  if (!status) return <Byline card={card} />;
  return (
    <>
      <div class="progress" data-tone={status.tone}>
        <p>
          <span class="dot" data-tone={status.tone} />
          <span>
            <Message text={status.text} />
          </span>
        </p>
        {IS_LIVE && <Remedies card={card} remedies={status.remedies} />}
      </div>
      {card.node.status === "stopped" && <Byline card={card} />}
    </>
  );
}

function Remedies({ card, remedies }: { card: Card; remedies: Remedy[] }) {
  const workspace = useWorkspace();
  const { model } = workspace;
  const held = card.isProvisional ? heldCreation(model, card) : undefined;
  return (
    <>
      <div class="actions">
        {remedies.map((name) => {
          const remedy = REMEDIES[name];
          return remedy && <Action key={name} label={remedy.label} run={() => remedy.run(workspace, card)} />;
        })}
        {held?.refusal && (
          <Action label={card.parent ? "Try again" : "Send without its parent"} run={() => resend(workspace, held)} />
        )}
        {held?.refusal && <Action label="Discard" run={() => model.link?.discard(held)} />}
      </div>
      {remedies.includes("call-an-agent") && <CallAnAgent />}
    </>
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
      <span>To bring one here, tell it:</span>
      <Copyable text={useWorkspace().model.resumePrompt.value} what="Prompt" />
    </div>
  );
}

/** Who wrote a card, and a way through its versions. */
function Byline({ card }: { card: Card }) {
  const { model } = useWorkspace();
  const { version, version_count: count, pdf } = card.node;
  const author = useComputed(
    () => card.node.author && agentName(card.node.author, model.link?.agents.value ?? []),
  ).value;
  // A document's versions are offered above it.
  const hasVersions = IS_LIVE && count > 1 && (card !== model.root || pdf !== undefined);
  const wasCutShort = useCutShort(card, hasVersions);
  const show = (other: number) => model.write({ type: "patch", nodeId: card.id, body: { version: other } });
  if (!author && !hasVersions) return null;
  return (
    <div class="byline">
      <span>
        {author}
        {wasCutShort && " (cut short)"}
      </span>
      {hasVersions && (
        <span class="versions" role="group" aria-label="Versions">
          <IconButton icon="left" label="Earlier version" disabled={version <= 1} onClick={() => show(version - 1)} />
          Version {version} of {count}
          <IconButton
            icon="right"
            label="Later version"
            disabled={version >= count}
            onClick={() => show(version + 1)}
          />
        </span>
      )}
    </div>
  );
}

function useCutShort(card: Card, hasVersions: boolean): boolean {
  const { link } = useWorkspace().model;
  const { version, version_count: count } = card.node;
  const [interrupted, setInterrupted] = useState<number[]>([]);
  useEffect(() => {
    if (!hasVersions) return;
    // Without the list the versions still work, only unlabelled.
    link?.versions(card.id).then(
      (all) => setInterrupted(all.filter((each) => each.interrupted).map((each) => each.version)),
      () => undefined,
    );
  }, [count]);
  return interrupted.includes(version);
}
