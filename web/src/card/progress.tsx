import { useComputed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Card } from "../hole/card";
import { IS_LIVE } from "../hole/link";
import { agentName } from "../hole/presence";
import { statusOf } from "../hole/status";
import { IconButton } from "../ui/icon";
import { Message } from "../ui/message";
import { useWorkspace } from "../workspace/context";
import { Remedies } from "./remedies";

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
