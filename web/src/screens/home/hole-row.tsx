import { useComputed } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Hole } from "../../api/types";
import { isCreation } from "../../model/writes";
import { holeHref } from "../../state/address";
import type { Daemon } from "../../sync/daemon";
import { ago } from "../../ui/ago";
import { MenuButton } from "../../ui/menu";
import { plural } from "../../ui/plural";
import { TitleInput } from "../../ui/title-input";
import { showError, showToast } from "../../ui/toasts";
import { EraseHole } from "./trash";

export function HoleRow({ daemon, hole }: { daemon: Daemon; hole: Hole }) {
  const { hole_id: id, title, deleted_at: deletedAt } = hole;
  const [renaming, setRenaming] = useState(false);
  const unsent = useComputed(
    () => daemon.outbox.held.value.filter((held) => held.holeId === id && isCreation(held.write)).length,
  ).value;

  const restore = () => void daemon.restoreHole(id).catch(showError);
  const remove = () =>
    void daemon.deleteHole(id).then(() => showToast("Moved to the trash.", { label: "Undo", run: restore }), showError);
  const menu = () => [
    [{ label: "Rename", run: () => setRenaming(true) }],
    [{ label: "Delete", danger: true, run: remove }],
  ];

  return (
    <li class="hole-row">
      <div class="hole-row-text">
        {renaming ? (
          <TitleInput
            title={title}
            onRename={(next) => void daemon.renameHole(id, next).catch(showError)}
            onEnd={() => setRenaming(false)}
          />
        ) : deletedAt ? (
          <span class="hole-row-title" dir="auto">
            {title}
          </span>
        ) : (
          <a class="hole-row-title" dir="auto" href={holeHref(id)}>
            {title}
          </a>
        )}
        <span class="hole-row-facts">
          {plural(hole.node_count, "card")} · {deletedAt ? `deleted ${ago(deletedAt)}` : ago(hole.updated_at)}
        </span>
      </div>
      {unsent > 0 && <span class="tag waiting">{unsent} not sent</span>}
      {hole.saved_asks > 0 && <span class="tag waiting">{plural(hole.saved_asks, "ask")} waiting</span>}
      {deletedAt ? (
        <>
          <button type="button" class="button" aria-label={`Restore ${title}`} onClick={restore}>
            Restore
          </button>
          <EraseHole daemon={daemon} hole={hole} />
        </>
      ) : (
        <MenuButton label={`Menu for ${title}`} groups={menu} />
      )}
    </li>
  );
}
