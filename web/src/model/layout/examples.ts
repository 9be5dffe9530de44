// Holes of typical shapes, for tests.
import type { Node } from "../../api/types";
import { node, outline } from "../examples";
import { holeInMemory } from "../in-memory";
import type { HoleModel } from "../model";
import { placeNewCards } from "./arrange";
import { overlaps } from "./geometry";

/** The number of the card that card `index` hangs from. */
export type Shape = (index: number) => number;

export function seeded(seed: number): (below: number) => number {
  return (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
}

/** Someone who asks about the document, follows up on the last answer, and now and then returns to an earlier one. */
export function session(seed: number): Shape {
  const random = seeded(seed * 7919);
  return (index) => {
    const roll = random(100);
    return roll < 25 + 100 / index ? 0 : roll < 78 ? index - 1 : random(index);
  };
}

const idOf = (index: number) => (index === 0 ? "root" : `${index}`);

export function nodesOf(count: number, shape: Shape): Node[] {
  return Array.from({ length: count }, (_, index) =>
    index === 0 ? node("root", { kind: "document" }) : node(idOf(index), { parent_id: idOf(shape(index)) }),
  );
}

export function holeOf(nodes: Node[]): HoleModel {
  return holeInMemory({ ...outline(nodes), bodies: {} });
}

/** As when an agent adds it while the hole is open. */
export function addCard(model: HoleModel, added: Node): void {
  model.apply({ type: "node", node: added }, 0);
  placeNewCards(model);
}

export function grownOneByOne(nodes: Node[]): HoleModel {
  const model = holeOf(nodes.slice(0, 1));
  for (const added of nodes.slice(1)) addCard(model, added);
  return model;
}

/** The ids of any two cards on show that cover each other. */
export function covered(model: HoleModel): string[][] {
  const cards = model.shown.peek();
  return cards.flatMap((card, index) =>
    cards.slice(index + 1).flatMap((other) => (overlaps(card.box, other.box) ? [[card.id, other.id]] : [])),
  );
}
