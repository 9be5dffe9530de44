import { signal } from "@preact/signals";
import type { Snapshot } from "../api/types";
import { backlinksInHand } from "./backlinks";
import type { HoleLink } from "./link";
import { HoleModel } from "./model";
import { searchInHand } from "./search";

const needsDaemon = () => Promise.reject(new Error("An exported page cannot do that. Open the hole in Rabbithole."));

/** A hole with no daemon behind it. Its cards can be moved and folded, until the page is closed. */
export function holeInMemory({ bodies, ...outline }: Snapshot): HoleModel {
  const all = { seq: 0, bodies };
  // The model places its cards as it is made, which needs no applying.
  let model: HoleModel | undefined;
  const link: HoleLink = {
    connection: signal("lost"),
    agents: signal([]),
    held: signal([]),
    obstacle: signal(undefined),
    write: (write) => model?.applyForGood(write),
    bodies: async () => all,
    search: async (query) => searchInHand(model!, query),
    citations: async (id) => model!.card(id)?.node.citations ?? [],
    backlinks: async (id) => backlinksInHand(model!, id),
    cardsTitled: needsDaemon,
    discard() {},
    saveView() {},
    versions: needsDaemon,
    addDocument: needsDaemon,
    openFile: needsDaemon,
    keep: needsDaemon,
    export: needsDaemon,
    done: needsDaemon,
  };
  return (model = new HoleModel({ ...outline, seq: 0, resume_prompt: "" }, link, all));
}
