import type { NodePatch } from "../api/types";
import type { Card } from "../model/card";
import { COLOURS } from "../model/card-style";
import type { HoleModel } from "../model/model";
import { Icon } from "../ui/icon";
import type { MenuItem } from "../ui/menu";
import { nextTextScale } from "../ui/preferences";
import { Swatch } from "../ui/swatch";

/** A card's colour and the size of its text, as one row of its menu. */
export function lookItems(model: HoleModel, card: Card): MenuItem[] {
  const patch = (body: NodePatch) => model.write({ type: "patch", nodeId: card.id, body });
  const resize = (step: 1 | -1) => () => patch({ text_scale: nextTextScale(card.node.text_scale ?? 1, step) });
  return [
    ...(["plain", ...COLOURS] as const).map((colour) => ({
      label: colour === "plain" ? "No colour" : `Colour it ${colour}`,
      sign: <Swatch colour={colour} />,
      checked: colour === (card.node.colour ?? "plain"),
      run: () => patch({ colour }),
    })),
    { label: "Smaller text in this card", sign: <Icon name="minus" />, staysOpen: true, run: resize(-1) },
    { label: "Larger text in this card", sign: <Icon name="plus" />, staysOpen: true, run: resize(1) },
  ];
}
