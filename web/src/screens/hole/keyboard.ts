import type { Card } from "../../model/card";
import { IS_LIVE } from "../../model/link";
import { isAvailable } from "../../state/command";
import type { Workspace } from "../../state/workspace";
import { chord, isComposing, isOnControl, isTyping } from "../../ui/keys";
import { showToast } from "../../ui/toasts";
import { hasJustSent, noticeMovedOn, watchTyping } from "../../ui/typing";
import { COMMAND_GROUPS } from "./commands";
import { StrayKeys } from "./stray-keys";

/** A field, or one of the controls around a draft. */
function isWriting(event: KeyboardEvent): boolean {
  return isTyping(event) || (event.target as Element).closest("[data-draft]") !== null;
}

/** Whether a key is meant for whatever has the focus, rather than for a command. */
function belongsToFocus(event: KeyboardEvent, keys: string): boolean {
  const target = event.target as Element;
  // An open dialog may have lost the focus, as when its button is disabled.
  if (isWriting(event) || target.closest(".floating") || document.querySelector("dialog[open]")) return true;
  if (keys === "Enter") return isOnControl(event);
  const [sideways, upright] = [/^Arrow(Left|Right)$/.test(keys), /^Arrow(Up|Down)$/.test(keys)];
  return (
    (sideways && target.scrollWidth > target.clientWidth) || (upright && target.scrollHeight > target.clientHeight)
  );
}

/** A list that has the focus names the card of its row, which outranks the current one. */
function cardInList({ model }: Workspace, { target }: KeyboardEvent): Card | undefined {
  return model.card((target as HTMLElement).dataset.cursorCard);
}

/** What the key would do as a command, if anything. */
function commandFor(workspace: Workspace, event: KeyboardEvent): (() => void) | undefined {
  const [keys, listed] = [chord(event), cardInList(workspace, event)];
  const card = listed ?? workspace.current.peek();
  const commands = Object.values(COMMAND_GROUPS).flat();
  const command = card && commands.find((each) => each.keys?.includes(keys) && isAvailable(each, workspace, card));
  if (!command) return undefined;
  return () => {
    // A held key would go on to each ancestor, and in the reader it is unclear which card is meant.
    if (command.danger && (event.repeat || (!listed && workspace.mode.peek() !== "canvas"))) return;
    if (command.danger && hasJustSent()) return showToast("To delete a card, click it first.");
    noticeMovedOn();
    command.run(workspace, card, event.key);
  };
}

function leaveField(workspace: Workspace, field: HTMLElement): void {
  const card = workspace.current.peek();
  field.blur();
  if (card) workspace.focus(card, "body");
}

/** Returns a function that detaches it. */
export function attachKeyboard(workspace: Workspace): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const strays = IS_LIVE ? new StrayKeys(workspace, signal) : undefined;
  // A card that comes on screen later must not take the focus from someone who has started typing.
  if (IS_LIVE) watchTyping(() => (workspace.focusRequest.value = undefined), signal);

  const onKeyDown = (event: KeyboardEvent) => {
    const [keys, target] = [chord(event), event.target as HTMLElement];
    if (event.defaultPrevented || isComposing(event)) return;
    if (keys === "Escape" && isWriting(event) && !target.closest("dialog")) return leaveField(workspace, target);
    // While words are selected, keys are for the selection and the question.
    if (keys !== "Mod+k" && (belongsToFocus(event, keys) || workspace.box.peek())) return;
    const command = commandFor(workspace, event);
    const isStray = strays?.takes(event, command);
    if (command || isStray) event.preventDefault();
    if (!isStray) command?.();
  };
  addEventListener("keydown", onKeyDown, { signal });
  return () => listening.abort();
}
