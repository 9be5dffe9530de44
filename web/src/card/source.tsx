import { createPortal } from "preact";
import { useState } from "preact/hooks";
import type { SourceFile } from "../api/types";
import type { Card } from "../model/card";
import { useModel } from "../state/context";
import { Message } from "../ui/message";
import { onDemand } from "../ui/on-demand";
import { plural } from "../ui/plural";

const VersionsDialog = /* @__PURE__ */ onDemand(async () => (await import("./versions-dialog")).VersionsDialog);

/** Above a document: the file that it follows, and its earlier versions. */
export function Source({ card }: { card: Card }) {
  const file = card.node.document?.file;
  const { version, version_count: count } = card.node;
  if (!file && count < 2) return null;
  return (
    <>
      <div class="source">
        {file && <Following card={card} file={file} />}
        {count > 1 && <VersionsButton card={card} label={version === count ? plural(count, "version") : `Version ${version} of ${count}`} />}
      </div>
      {file?.problem && (
        <div class="aside" data-tone={file.following ? "warn" : undefined} role="status">
          <p>
            <Message text={file.problem} />
          </p>
        </div>
      )}
    </>
  );
}

export function VersionsButton({ card, label, class: name }: { card: Card; label: string; class?: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={name} onClick={() => setOpen(true)}>
        {label}
      </button>
      {/* Inside the card, its gestures would be the canvas's. */}
      {isOpen && createPortal(<VersionsDialog card={card} onClose={() => setOpen(false)} />, document.body)}
    </>
  );
}

function Following({ card, file: { path, following, problem } }: { card: Card; file: SourceFile }) {
  const model = useModel();
  return (
    <>
      <span class="dot" data-tone={following ? (problem ? "warn" : "live") : "idle"} />
      <span class="source-file" title={path}>
        {following ? "Following" : "Not following"} <bdi>{path.slice(path.lastIndexOf("/") + 1)}</bdi>
      </span>
      <button type="button" onClick={() => model.write({ type: "patch", nodeId: card.id, body: { following: !following } })}>
        {following ? "Stop following" : "Follow"}
      </button>
    </>
  );
}

/** What was left out or guessed while reading a document. */
export function Notices({ card }: { card: Card }) {
  const [first, ...rest] = card.node.notices ?? [];
  if (!first) return null;
  return (
    <div class="aside" role="note">
      {rest.length === 0 ? (
        <p>
          <Message text={first} />
        </p>
      ) : (
        <details>
          <summary>{plural(rest.length + 1, "thing")} to know about how this was read</summary>
          {[first, ...rest].map((notice) => (
            <p key={notice}>
              <Message text={notice} />
            </p>
          ))}
        </details>
      )}
    </div>
  );
}
