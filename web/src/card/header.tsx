import { useComputed } from "@preact/signals";
import type { Node } from "../api/types";
import { type Card, walk } from "../model/card";
import { IS_LIVE } from "../model/link";
import { statusOf } from "../model/status";
import { cardMenu } from "../state/card-commands";
import { useWorkspace } from "../state/context";
import { editNote } from "../state/writing";
import { IconButton } from "../ui/icon";
import { MenuButton } from "../ui/menu";
import { plural } from "../ui/plural";
import { TitleInput } from "../ui/title-input";

export function CardHeader({ card, onCanvas = false }: { card: Card; onCanvas?: boolean }) {
  const workspace = useWorkspace();
  const { collapsed, kind } = card.node;
  const below = onCanvas && collapsed ? walk(card.children).length : 0;
  return (
    <header class="card-header" data-grip={onCanvas ? "move" : undefined}>
      <CardDot card={card} />
      <CardTitle card={card} />
      {below > 0 && (
        <span class="tag" title={`${plural(below, "card")} folded away`}>
          +{below}
        </span>
      )}
      <div class="card-buttons">
        {IS_LIVE && kind === "note" && !collapsed && (
          <IconButton icon="edit" label="Edit the note" shortcut="E" onClick={() => editNote(workspace, card)} />
        )}
        {onCanvas && kind !== "note" && (
          <IconButton icon="book" label="Read" shortcut="R" onClick={() => workspace.switchTo("reader", card)} />
        )}
        {onCanvas && (
          <IconButton
            icon={collapsed ? "right" : "down"}
            label={collapsed ? "Expand" : "Collapse"}
            shortcut="C"
            onClick={() => workspace.setCollapsed(card, !collapsed)}
          />
        )}
        <CardMenuButton card={card} />
      </div>
    </header>
  );
}

export function CardMenuButton({ card }: { card: Card }) {
  const workspace = useWorkspace();
  return <MenuButton label="Card menu" groups={() => cardMenu(workspace, card)} />;
}

export function CardTitle({ card, as: Heading = "h2" }: { card: Card; as?: "h1" | "h2" }) {
  const { renaming, model } = useWorkspace();
  const rename = (title: string) => model.write({ type: "patch", nodeId: card.id, body: { title } });
  const isRenaming = useComputed(() => renaming.value === card).value;
  if (IS_LIVE && isRenaming) {
    return <TitleInput title={card.node.title} onRename={rename} onEnd={() => (renaming.value = undefined)} />;
  }
  const echoes = echoesTheAsk(card.node);
  return (
    <Heading class="card-title" dir="auto" data-untitled={echoes || undefined}>
      {echoes ? "You asked" : card.title}
    </Heading>
  );
}

/** Until its answer names it, a card goes by its question, which is on show just below. */
function echoesTheAsk({ title, origin, status, collapsed }: Node): boolean {
  const start = title.replace(/…$/, "");
  return (
    status !== "answered" &&
    !collapsed &&
    [origin?.question, origin?.selected_text].some((words) => words?.startsWith(start))
  );
}

/** Shows that a card is unread or not yet answered. */
export function CardDot({ card }: { card: Card }) {
  const status = statusOf(useWorkspace().model, card);
  if (status) return <span class="dot" data-tone={status.tone} role="img" aria-label={status.text} />;
  return card.node.unread ? (
    <span class="dot" data-tone="unread" role="img" aria-label="Unread" title="Unread" />
  ) : null;
}
