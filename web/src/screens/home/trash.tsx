import { useState } from "preact/hooks";
import type { Erased, Hole, TrashedBranch } from "../../api/types";
import { cardQuery } from "../../model/view";
import { holeHref, navigate } from "../../state/address";
import { forgetHole } from "../../state/erased";
import type { Daemon } from "../../sync/daemon";
import { plural } from "../../ui/plural";
import { showError, showToast } from "../../ui/toasts";
import { Confirm } from "../frame/confirm";

const BRANCHES_AT_ONCE = 50;
const FOR_GOOD = "This cannot be undone. Backups and exports that you have made keep the text.";

async function settle(daemon: Daemon, { erased, warnings }: Erased, done: string): Promise<void> {
  await Promise.all(erased.map((id) => forgetHole(daemon, id)));
  if (warnings?.length) showError(warnings.join(" "));
  else showToast(done);
}

export function EraseHole({ daemon, hole: { hole_id: id, title } }: { daemon: Daemon; hole: Hole }) {
  const [isAsking, setAsking] = useState(false);
  const erase = async () => settle(daemon, await daemon.eraseHole(id), "Erased.");
  return (
    <>
      <button type="button" class="button" aria-label={`Erase ${title}`} onClick={() => setAsking(true)}>
        Erase
      </button>
      {isAsking && (
        <Confirm question={`Erase “${title}”?`} action="Erase" run={erase} onClose={() => setAsking(false)}>
          Its cards, images and drafts go for good. {FOR_GOOD}
        </Confirm>
      )}
    </>
  );
}

export function EmptyTrash({ daemon }: { daemon: Daemon }) {
  const [isAsking, setAsking] = useState(false);
  const empty = async () => settle(daemon, await daemon.emptyTrash(), "Everything in the trash was erased.");
  return (
    <div class="trash-bar">
      <p>What you delete stays here until you erase it.</p>
      <button type="button" class="button" onClick={() => setAsking(true)}>
        Empty the trash
      </button>
      {isAsking && (
        <Confirm question="Empty the trash?" action="Erase all" run={empty} onClose={() => setAsking(false)}>
          Every deleted hole and branch goes for good. {FOR_GOOD}
        </Confirm>
      )}
    </div>
  );
}

export function DeletedBranches({ daemon, branches }: { daemon: Daemon; branches: TrashedBranch[] }) {
  const [limit, setLimit] = useState(BRANCHES_AT_ONCE);
  const restore = ({ hole_id: holeId, node_id: cardId }: TrashedBranch) => {
    const open = () => navigate(holeHref(holeId) + cardQuery(cardId, "canvas"));
    daemon.restoreBranch(holeId, cardId).then(() => showToast("Restored.", { label: "Open", run: open }), showError);
  };
  return (
    <section class="trash-branches" aria-label="Deleted branches">
      <h2 class="eyebrow">Deleted branches</h2>
      <ul>
        {branches.slice(0, limit).map((branch) => {
          const title = branch.title || "Untitled";
          return (
            <li key={`${branch.hole_id} ${branch.node_id}`} class="hole-row">
              <div class="hole-row-text">
                <span class="hole-row-title" dir="auto">
                  {title}
                </span>
                <span class="hole-row-facts">
                  {plural(branch.cards, "card")} · from <bdi>{branch.hole_title}</bdi>
                </span>
              </div>
              <button type="button" class="button" aria-label={`Restore ${title}`} onClick={() => restore(branch)}>
                Restore
              </button>
            </li>
          );
        })}
      </ul>
      {branches.length > limit && (
        <button type="button" class="button" onClick={() => setLimit(limit + BRANCHES_AT_ONCE)}>
          Show more ({branches.length - limit})
        </button>
      )}
    </section>
  );
}
