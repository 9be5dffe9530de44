import type { Card } from "../model/card";
import type { MarkBox } from "../model/marks";
import { reopenDraft } from "../state/boxes";
import { useWorkspace } from "../state/context";
import { OPEN_BOX_MARK } from "../state/send";
import type { Workspace } from "../state/workspace";

const PIN_SIZE = 24;
/** When more than this many crowd one line, the marks themselves lead to the rest. */
const MOST_STACKED = 4;

/** Opens whatever a mark stands for: a branch, a margin note or a draft. */
export function followMark(workspace: Workspace, card: Card, id: string): void {
  const branch = workspace.model.card(id);
  if (!branch) reopenDraft(workspace, card, id);
  else if (branch.isDocked) workspace.openNote.value = branch;
  else workspace.visit(branch);
}

/** A dot in the margin for each mark. It is where the mark's edge starts, and a target for any pointer. */
export function MarkPins({ card }: { card: Card }) {
  const workspace = useWorkspace();
  const boxes = card.markBoxes.value;
  const unmarkedNotes = card.children.filter((child) => child.isDocked && !boxes.has(child.id));
  const marks: [string, MarkBox?][] = [...unmarkedNotes.map(({ id }): [string] => [id]), ...boxes];

  let floor = 0;
  const pins = marks.flatMap(([id, box]) => {
    const wanted = box ? box.y + (box.height - PIN_SIZE) / 2 : 0;
    const top = Math.max(wanted, floor);
    const branch = workspace.model.card(id);
    const isGone = !branch && !workspace.drafts.passages.value.has(id);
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
  const workspace = useWorkspace();
  const node = branch?.node;
  const isLit = branch !== undefined && workspace.lit.value.includes(branch);
  const label = !node ? "Unsent draft" : node.kind === "note" ? "Note" : `Branch: ${branch?.title}`;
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
        data-lit={isLit || undefined}
        data-unread={node?.unread || undefined}
        onPointerEnter={() => (workspace.hovered.value = branch)}
        onPointerLeave={() => (workspace.hovered.value = undefined)}
        onClick={() => followMark(workspace, card, id)}
      />
    </>
  );
}
