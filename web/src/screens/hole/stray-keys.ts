import { followUpKey } from "../../state/draft-keys";
import type { Stores } from "../../state/stores";
import { isCharacter } from "../../ui/keys";
import { showToast } from "../../ui/toasts";
import { hasJustSent, hasLostField, mayRunOn, noticeMovedOn } from "../../ui/typing";

type TypingStores = Stores<"selection" | "drafts" | "writing">;

/** Letters closer together than this are a word. */
const NEXT_LETTER_MS = 400;
/** Walking the marks takes these in quick succession, and no word starts so. */
const WALKING = /^[jk]{2}$/i;

const editsText = (event: KeyboardEvent) => isCharacter(event) || event.key === "Backspace";

/** Tells commands from typing that has no box, because the box was sent or has been taken away. */
export class StrayKeys {
  readonly #stores: TypingStores;
  /** The first letter after a send. Alone it is a command, and with a second it starts a follow-up. */
  #held: { letter: string; command: () => void; timer: ReturnType<typeof setTimeout> } | undefined;

  constructor(stores: TypingStores, signal: AbortSignal) {
    this.#stores = stores;
    // Whatever comes next may depend on the command, so it runs before anything else hears of that.
    const options = { capture: true, signal };
    addEventListener("pointerdown", () => this.#release()?.command(), options);
    addEventListener("keydown", (event) => editsText(event) || event.key === "Shift" || this.#release()?.command(), options);
    signal.addEventListener("abort", () => this.#release());
  }

  /** Whether it has taken charge of the key, and of the command that the key stands for. */
  takes(event: KeyboardEvent, command: (() => void) | undefined): boolean {
    const { key } = event;
    if (!editsText(event) && key !== "Enter" && key !== "Delete") return false;
    if (hasLostField()) {
      showToast("The box that you were typing in has gone. Press Esc to use keys as commands again.");
      return true;
    }
    const held = this.#release();
    if (!held && !hasJustSent()) return false;
    if (held && WALKING.test(held.letter + key)) {
      held.command();
      return false;
    }
    if (!isCharacter(event)) return key === "Enter" && (held !== undefined || mayRunOn(event));
    if (held || !command) this.#typeOn((held?.letter ?? "") + key);
    else if (!/\p{L}/u.test(key)) return false;
    else this.#held = { letter: key, command, timer: setTimeout(() => this.#release()?.command(), NEXT_LETTER_MS) };
    return true;
  }

  #release() {
    const held = this.#held;
    clearTimeout(held?.timer);
    this.#held = undefined;
    return held;
  }

  #typeOn(letters: string): void {
    const { selection, drafts, writing } = this.#stores;
    const card = selection.current.peek();
    if (!card) return;
    noticeMovedOn();
    const key = followUpKey(card);
    drafts.update(key, { text: [drafts.get(key).text, letters.trimStart()].filter(Boolean).join(" ") });
    writing.startFollowUp(card);
  }
}
