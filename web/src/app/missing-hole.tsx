import { useEffect, useState } from "preact/hooks";
import { LeftDrafts } from "../asking/draft-list";
import { forgetErased } from "../state/erased";
import type { Daemon, Whereabouts } from "../sync/daemon";
import type { HoleFeed } from "../sync/hole-feed";
import { Notice } from "../ui/notice";
import { showError } from "../ui/toasts";

/** In place of a hole that is in the trash, has been erased, or never was. */
export function MissingHole({ daemon, feed, holeId }: { daemon: Daemon; feed: HoleFeed; holeId: string }) {
  const model = feed.model.value;
  const [where, setWhere] = useState<Whereabouts | undefined>(model?.hole.value.deleted_at ? "trash" : undefined);

  useEffect(() => {
    let isLatest = true;
    // If the daemon is away, it is asked again on its return.
    daemon.whereIs(holeId).then((found) => isLatest && setWhere(found), () => undefined);
    return () => void (isLatest = false);
  }, [feed.failure.value, feed.connection.value === "open"]);

  useEffect(() => {
    if (where !== "nowhere") return;
    // Both may hold the hole's words.
    document.title = "Rabbithole";
    history.replaceState(null, "", location.pathname);
    void forgetErased(daemon);
  }, [where]);

  const allHoles = (
    <a class="button" href="/">
      All holes
    </a>
  );
  if (where === "nowhere") {
    return (
      <Notice title={model ? "This hole was erased" : "This hole is not here"}>
        <p>{model ? "Only a backup or an export can bring it back." : "It has been erased, or the address is wrong."}</p>
        {allHoles}
      </Notice>
    );
  }
  const restore = () => daemon.restoreHole(holeId).then(() => feed.load(), showError);
  return (
    <Notice title="This hole is not here">
      {where === "trash" && <p>It was moved to the trash.</p>}
      <div class="actions">
        {allHoles}
        {where && (
          <button type="button" class="button primary" onClick={() => void restore()}>
            Restore it
          </button>
        )}
      </div>
      {where && <LeftDrafts holeId={holeId} />}
    </Notice>
  );
}
