import { useEffect, useState } from "preact/hooks";
import type { Backlink } from "../api/types";
import type { Card } from "../model/card";
import { IS_LIVE } from "../model/link";
import { useLinks, useModel } from "../state/context";
import { MenuButton } from "../ui/menu";
import { plural } from "../ui/plural";

/** The cards that cite this one or link to it. */
export function Backlinks({ card }: { card: Card }) {
  const count = card.node.linked_from;
  return count ? <BacklinkMenu card={card} count={count} /> : null;
}

function BacklinkMenu({ card, count }: { card: Card; count: number }) {
  const model = useModel();
  const links = useLinks();
  const [backlinks, setBacklinks] = useState<Backlink[]>([]);
  const load = () => void model.link.backlinks(card.id).then(setBacklinks, () => undefined);
  useEffect(load, [count]);
  const items = () =>
    backlinks.map(({ hole_id: hole, hole_title, node_id, title }) => ({
      label: hole === model.id ? (model.card(node_id)?.label ?? title) : `${title}, in ${hole_title}`,
      run: () => links.visit({ hole, card: node_id }),
    }));
  // An exported page lacks the cards of other holes.
  const shown = IS_LIVE ? count : backlinks.length;
  return shown > 0 ? <MenuButton icon="link" label={`Cited or linked by ${plural(shown, "card")}`} count={shown} groups={() => [items()]} /> : null;
}
