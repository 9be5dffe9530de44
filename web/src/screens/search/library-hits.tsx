import type { Passage } from "../../api/types";
import { holeHref, navigate } from "../../state/address";
import type { Daemon } from "../../sync/daemon";
import { showError } from "../../ui/toasts";
import { PassageSummary } from "./passage-summary";

/** Each opens its document at that place. */
export function LibraryHits({ daemon, hits, query }: { daemon: Daemon; hits: Passage[]; query: string }) {
  const open = (passage: Passage) => void daemon.openPassage(passage, query).then((hole) => navigate(holeHref(hole.hole_id)), showError);
  return hits.map((passage) => (
    <button key={passage.passage_id} type="button" class="hit" onClick={() => open(passage)}>
      <PassageSummary passage={passage} query={query} />
    </button>
  ));
}
