import { effect } from "@preact/signals";
import type { JsonValue } from "../api/types";
import type { Card } from "../model/card";
import { cardQuery, parseCardQuery, parseReveal, parseView, type View } from "../model/view";
import { readStored, writeStored } from "../ui/storage";
import { showToast } from "../ui/toasts";
import { captureView, restoreView, showCard, type ViewStores } from "./view-state";

const SAVE_AFTER_MS = 500;

/**
 * Remembers the view in three places: the history entry for Back, the tab's session for a reload
 * (which can come before the entry is updated), and the daemon for the next visit.
 */
export class ViewHistory {
  readonly #stores: ViewStores;
  readonly #path = location.pathname;
  readonly #sessionKey: string;
  readonly #listening = new AbortController();
  #stopWatching: (() => void) | undefined;
  #saving: ReturnType<typeof setTimeout> | undefined;
  #lastSaved = "";

  constructor(stores: ViewStores) {
    this.#stores = stores;
    this.#sessionKey = `rabbithole.view.${stores.model.id}`;
  }

  start(): void {
    const { model, display, viewport, selection, panes } = this.#stores;
    this.#open();
    this.#lastSaved = JSON.stringify(captureView(this.#stores));
    this.reveal(model.storedView);
    this.#updateEntry();
    this.#stopWatching = effect(() => {
      for (const source of [viewport.camera, display.mode, selection.current, panes.threads, display.drawVersion])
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
    const { model } = this.#stores;
    const [card, words] = [model.card(parseView(stored)?.node_id) ?? model.root, parseReveal(stored)];
    if (!card || !words) return;
    showCard(this.#stores, card, { mode: "reader", landOn: words });
    this.#lastSaved = "";
    this.#save();
  }

  #open(): void {
    const { model, viewport } = this.#stores;
    const session = readStored<{ address: string; view: View }>(this.#sessionKey, "sessionStorage");
    const entry: unknown = history.state?.view;
    const revisited = parseView(entry && session?.address === location.search ? session.view : entry);
    const remembered = revisited ?? parseView(session?.view ?? model.storedView);
    restoreView(this.#stores, remembered ?? { mode: model.root?.node.pdf || model.root?.node.document?.folder ? "reader" : "canvas", scroll: 0, scrolls: {}, pdfs: {} });

    const linked = revisited ? undefined : parseCardQuery(location.search);
    if (!linked) return;
    const card = model.card(linked.cardId);
    const show = (file: Card | undefined) =>
      file ? showCard(this.#stores, file, { mode: linked.mode, landOn: linked.words }) : showToast("That card is no longer in this hole.");
    if (!card) return void model.reach(linked.cardId).then(show);
    show(card);
    if (linked.mode === "canvas" && !card.isDocked)
      viewport.jumpTo(viewport.readingCamera(card.box));
  }

  #goBack(): void {
    const view = parseView(history.state?.view);
    if (view && location.pathname === this.#path) restoreView(this.#stores, view, { goingBack: true });
  }

  #address(): string {
    const { model, display, selection } = this.#stores;
    const [card, mode] = [selection.current.peek(), display.mode.peek()];
    return (
      this.#path + (!card || (card === model.root && mode === "canvas") ? "" : cardQuery(card.id, mode))
    );
  }

  #updateEntry(): void {
    if (location.pathname === this.#path) this.#record("replaceState");
  }

  #record(how: "pushState" | "replaceState"): void {
    try {
      history[how]({ view: captureView(this.#stores) }, "", this.#address());
    } catch {
      // A snapshot in a preview pane has no address to change, and does without Back.
    }
  }

  #save(): void {
    const view = captureView(this.#stores);
    const address = location.pathname === this.#path ? location.search : this.#address().slice(this.#path.length);
    writeStored(this.#sessionKey, { address, view }, "sessionStorage");
    const text = JSON.stringify(view);
    if (text !== this.#lastSaved) this.#stores.model.link.saveView(JSON.parse(text) as JsonValue);
    this.#lastSaved = text;
  }
}
