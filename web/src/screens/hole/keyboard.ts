import type { Card } from "../../model/card";
import { IS_LIVE } from "../../model/link";
import type { HoleModel } from "../../model/model";
import { type Command, isAvailable } from "../../state/command";
import type { Stores } from "../../state/stores";
import { chord, isComposing, isOnControl, isTyping } from "../../ui/keys";
import { showToast } from "../../ui/toasts";
import { hasJustSent, noticeMovedOn, watchTyping } from "../../ui/typing";
import { StrayKeys } from "./stray-keys";

type KeyboardStores = Stores<"model" | "display" | "selection" | "focus" | "boxes" | "drafts" | "writing">;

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
function cardInList(model: HoleModel, { target }: KeyboardEvent): Card | undefined {
  return model.card((target as HTMLElement).dataset.cursorCard);
}

/** What the key would do as a command, if anything. */
function commandFor(stores: KeyboardStores, commands: Command[], event: KeyboardEvent): (() => void) | undefined {
  const { model, display, selection } = stores;
  const [keys, listed] = [chord(event), cardInList(model, event)];
  const card = listed ?? selection.current.peek();
  const command = card && commands.find((each) => each.keys?.includes(keys) && isAvailable(each, card));
  if (!command) return undefined;
  return () => {
    // A held key would go on to each ancestor, and in the reader it is unclear which card is meant.
    if (command.danger && (event.repeat || (!listed && display.mode.peek() !== "canvas"))) return;
    if (command.danger && hasJustSent()) return showToast("To delete a card, click it first.");
    noticeMovedOn();
    command.run(card, event.key);
  };
}

function leaveField({ selection, focus }: KeyboardStores, field: HTMLElement): void {
  const card = selection.current.peek();
  field.blur();
  if (card) focus.moveTo(card, "body");
}

/** Returns a function that detaches it. */
export function attachKeyboard(stores: KeyboardStores, commands: Command[]): () => void {
  const { focus, boxes } = stores;
  const listening = new AbortController();
  const { signal } = listening;
  const strays = IS_LIVE ? new StrayKeys(stores, signal) : undefined;
  // A card that comes on screen later must not take the focus from someone who has started typing.
  if (IS_LIVE) watchTyping(() => (focus.request.value = undefined), signal);

  const onKeyDown = (event: KeyboardEvent) => {
    const [keys, target] = [chord(event), event.target as HTMLElement];
    if (event.defaultPrevented || isComposing(event)) return;
    if (keys === "Escape" && isWriting(event) && !target.closest("dialog")) return leaveField(stores, target);
    // While words are selected, keys are for the selection and the question.
    if (keys !== "Mod+k" && (belongsToFocus(event, keys) || boxes.shown.peek())) return;
    const command = commandFor(stores, commands, event);
    const isStray = strays?.takes(event, command);
    if (command || isStray) event.preventDefault();
    if (!isStray) command?.();
  };
  addEventListener("keydown", onKeyDown, { signal });
  return () => listening.abort();
}
