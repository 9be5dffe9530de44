import { useComputed } from "@preact/signals";
import type { Card } from "../model/card";
import { isLeftOf } from "../model/layout/edges";
import type { MarkBox } from "../model/marks";
import { OPEN_BOX_MARK } from "../state/boxes";
import { useDrafts, useMarks, useModel, useSelection } from "../state/context";

const PIN_SIZE = 24;
/** When more than this many crowd one line, the marks themselves lead to the rest. */
const MOST_STACKED = 4;

/** A dot in the margin for each mark. It is where the mark's edge starts, and a target for any pointer. */
export function MarkPins({ card }: { card: Card }) {
  const model = useModel();
  const drafts = useDrafts();
  const markBoxes = card.markBoxes.value;
  const unmarkedNotes = card.children.filter((child) => child.isDocked && !markBoxes.has(child.id));
  const pinned: [string, MarkBox?][] = [...unmarkedNotes.map(({ id }): [string] => [id]), ...markBoxes];

  let floor = 0;
  const pins = pinned.flatMap(([id, box]) => {
    const wanted = box ? box.y + (box.height - PIN_SIZE) / 2 : 0;
    const top = Math.max(wanted, floor);
    const branch = model.card(id);
    const isGone = !branch && !drafts.passages.value.has(id);
    if (id === OPEN_BOX_MARK || isGone || (top - wanted >= MOST_STACKED * PIN_SIZE && !branch?.isDocked)) return [];
    floor = top + PIN_SIZE;
    return [<Pin key={id} id={id} card={card} branch={branch} top={top} box={box} />];
  });
  return <>{pins}</>;
}

interface PinProps {
  id: string;
  card: Card;
  branch: Card | undefined;
  top: number;
  box: MarkBox | undefined;
}

function Pin({ id, card, branch, top, box }: PinProps) {
  const selection = useSelection();
  const marks = useMarks();
  const node = branch?.node;
  const isLit = branch !== undefined && selection.lit.value.includes(branch);
  const isOnLeft = useComputed(() => branch?.rect && card.rect && isLeftOf(branch.rect, card.rect)).value;
  const label = !node || !branch ? "Unsent draft" : branch.isHighlight ? "Highlight" : node.kind === "note" ? "Note" : `Branch: ${branch?.title}`;
  return (
    <>
      {isLit && box && (
        <span class="leader" style={{ top: `${box.y + box.height}px`, left: `${box.x + box.width}px` }} />
      )}
      <button
        type="button"
        class="pin"
        style={{ top: `${top}px` }}
        aria-label={label}
        title={label}
        data-pin={id}
        data-kind={node?.kind ?? "draft"}
        data-colour={node?.colour}
        data-lit={isLit || undefined}
        data-left={isOnLeft || undefined}
        data-unread={node?.unread || undefined}
        onPointerEnter={() => (selection.hovered.value = branch)}
        onPointerLeave={() => (selection.hovered.value = undefined)}
        onClick={() => marks.follow(card, id)}
      />
    </>
  );
}
