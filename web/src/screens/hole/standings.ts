import type { Card } from "../../model/card";
import { IS_LIVE } from "../../model/link";
import { useModel } from "../../state/context";
import { standings } from "../../sync/review";
import { useLoaded } from "../../ui/use-request";

/** A branch is shaky while any question in it was missed when last asked. One with no questions is left out. */
export function useStandings(): Map<Card, "solid" | "shaky"> {
  const model = useModel();
  const load = async () => (IS_LIVE ? (await standings(model.hole.peek().hole_id)).cards : []);
  const results = model.link.held.value.filter(({ write }) => write.type === "patch" && write.body.checks).length;
  const branches = new Map<Card, "solid" | "shaky">();
  for (const { node_id, shaky } of useLoaded(load, results).value ?? []) {
    for (const card of model.card(node_id)?.trail ?? []) if (branches.get(card) !== "shaky") branches.set(card, shaky > 0 ? "shaky" : "solid");
  }
  return branches;
}
