import { useComputed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Version } from "../api/types";
import { type Card, showsEarlierText } from "../model/card";
import { IS_LIVE } from "../model/link";
import { agentName } from "../model/presence";
import { statusOf } from "../model/status";
import { useModel } from "../state/context";
import { IconButton } from "../ui/icon";
import { Message } from "../ui/message";
import { Remedies } from "./remedies";

/** The id of the author of a version that was written by hand. */
const PERSON = "person";

export function Progress({ card }: { card: Card }) {
  const status = statusOf(useModel(), card);
  const { node } = card;
  const isUnderWay = node.status === "pending" || card.unsent.value !== undefined;
  // A transcription has its place in the PDF's toolbar.
  const hasByline = node.pdf ? !isUnderWay || card.unsent.value === "version" : node.status !== "pending" || showsEarlierText(node);
  return (
    <>
      {hasByline && <Byline card={card} />}
      {status && (
        <div class="progress" data-tone={status.tone} data-in-sight={(isUnderWay && !node.pdf) || undefined}>
          <p>
            <span class="dot" data-tone={status.tone} />
            <span>
              <Message text={status.text} />
            </span>
          </p>
          {IS_LIVE && <Remedies card={card} remedies={status.remedies} />}
        </div>
      )}
    </>
  );
}

/** Who wrote a card, and a way through its versions. */
function Byline({ card }: { card: Card }) {
  const model = useModel();
  const { version, version_count: count, pdf } = card.node;
  const author = useComputed(
    () => card.node.author && agentName(card.node.author, model.link.agents.value),
  ).value;
  // A document's versions are offered above it.
  const hasVersions = IS_LIVE && count > 1 && (!model.isDocument(card) || pdf !== undefined);
  const known = useVersions(card, hasVersions);
  const isCutShort = (number: number) => known.some((each) => each.version === number && each.interrupted);
  // Numbers may have gaps.
  const earlier = known.findLast((each) => each.version < version)?.version ?? version - 1;
  const later = known.find((each) => each.version > version)?.version ?? version + 1;
  const show = (other: number) => model.write({ type: "patch", nodeId: card.id, body: { version: other } });
  if (!author && !hasVersions) return null;
  return (
    <div class="byline">
      <span>
        {card.node.author?.id === PERSON ? "Edited by you" : author}
        {isCutShort(version) ? " (cut short)" : isCutShort(count) && " · a later try was cut short"}
      </span>
      {hasVersions && (
        <span class="versions" role="group" aria-label="Versions">
          <IconButton icon="left" label="Earlier version" disabled={version <= 1} onClick={() => show(earlier)} />
          Version {version} of {count}
          <IconButton icon="right" label="Later version" disabled={version >= count} onClick={() => show(later)} />
        </span>
      )}
    </div>
  );
}

/** Oldest first. */
function useVersions(card: Card, hasVersions: boolean): Pick<Version, "version" | "interrupted">[] {
  const { link } = useModel();
  const [known, setKnown] = useState<ReturnType<typeof useVersions>>([]);
  useEffect(() => {
    if (!hasVersions) return;
    // Without the list the versions still work, only unlabelled.
    link.versions(card.id).then(
      ({ versions }) => setKnown(versions),
      () => undefined,
    );
  }, [card.node.version_count]);
  return known;
}
