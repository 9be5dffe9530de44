import { effect } from "@preact/signals";
import type { JsonValue } from "../api/types";
import { cardQuery, parseCardQuery, parseReveal, parseView, type View } from "../model/view";
import { readStored, writeStored } from "../ui/storage";
import { showToast } from "../ui/toasts";
import { captureView, restoreView } from "./view-state";
import type { Workspace } from "./workspace";

const SAVE_AFTER_MS = 500;

/**
 * Remembers the view in three places: the history entry for Back, the tab's session for a reload
 * (which can come before the entry is updated), and the daemon for the next visit.
 */
export class ViewHistory {
  readonly #workspace: Workspace;
  readonly #path = location.pathname;
  readonly #sessionKey: string;
  readonly #listening = new AbortController();
  #stopWatching: (() => void) | undefined;
  #saving: ReturnType<typeof setTimeout> | undefined;
  #lastSaved = "";

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#sessionKey = `rabbithole.view.${workspace.model.id}`;
  }

  start(): void {
    const workspace = this.#workspace;
    this.#open();
    this.#lastSaved = JSON.stringify(captureView(workspace));
    this.reveal(workspace.model.storedView);
    this.#updateEntry();
    this.#stopWatching = effect(() => {
      for (const source of [workspace.viewport.camera, workspace.mode, workspace.current, workspace.drawVersion])
        void source.value;
      clearTimeout(this.#saving);
      this.#saving = setTimeout(() => {
        this.#updateEntry();
        this.#save();
      }, SAVE_AFTER_MS);
    });
    const { signal } = this.#listening;
    addEventListener("pagehide", () => this.#save(), { signal });
    addEventListener("popstate", () => this.#goBack(), { signal });
  }

  stop(): void {
    this.#listening.abort();
    this.#stopWatching?.();
    clearTimeout(this.#saving);
    this.#save();
  }

  /** Makes `move` a step that Back undoes, if it changes the address or `jumps` within a card. */
  step(move: () => void, jumps = false): void {
    const before = this.#address();
    this.#updateEntry();
    move();
    if (this.#address() === before && !jumps) this.#updateEntry();
    else this.#record("pushState");
  }

  /** Lands where a stored view asks to, if it does, and replaces that view so that it happens once. */
  reveal(stored: unknown): void {
    const [{ root }, words] = [this.#workspace.model, parseReveal(stored)];
    if (!root || !words) return;
    this.#workspace.show(root, { mode: "reader", landOn: words });
    this.#lastSaved = "";
    this.#save();
  }

  #open(): void {
    const workspace = this.#workspace;
    const session = readStored<{ address: string; view: View }>(this.#sessionKey, "sessionStorage");
    const entry: unknown = history.state?.view;
    const revisited = parseView(entry && session?.address === location.search ? session.view : entry);
    const remembered = revisited ?? parseView(session?.view ?? workspace.model.storedView);
    restoreView(workspace, remembered ?? { mode: "canvas", scroll: 0, scrolls: {}, pdfs: {} });

    const linked = revisited ? undefined : parseCardQuery(location.search);
    if (!linked) return;
    const card = workspace.model.card(linked.nodeId);
    if (!card) return showToast("That card is no longer in this hole.");
    workspace.show(card, { mode: linked.mode, landOn: linked.words });
    if (linked.mode === "canvas" && !card.isDocked)
      workspace.viewport.jumpTo(workspace.viewport.readingCamera(card.box));
  }

  #goBack(): void {
    const view = parseView(history.state?.view);
    if (view && location.pathname === this.#path) restoreView(this.#workspace, view, { flying: true });
  }

  #address(): string {
    const { mode, current, model } = this.#workspace;
    const card = current.peek();
    return (
      this.#path + (!card || (card === model.root && mode.peek() === "canvas") ? "" : cardQuery(card.id, mode.peek()))
    );
  }

  #updateEntry(): void {
    if (location.pathname === this.#path) this.#record("replaceState");
  }

  #record(how: "pushState" | "replaceState"): void {
    try {
      history[how]({ view: captureView(this.#workspace) }, "", this.#address());
    } catch {
      // A snapshot in a preview pane has no address to change, and does without Back.
    }
  }

  #save(): void {
    const view = captureView(this.#workspace);
    const address = location.pathname === this.#path ? location.search : this.#address().slice(this.#path.length);
    writeStored(this.#sessionKey, { address, view }, "sessionStorage");
    const text = JSON.stringify(view);
    if (text !== this.#lastSaved) this.#workspace.model.link?.saveView(JSON.parse(text) as JsonValue);
    this.#lastSaved = text;
  }
}
