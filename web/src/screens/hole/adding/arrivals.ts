// Brings new documents into view, whoever added them.
import { effect, untracked } from "@preact/signals";
import type { Passage } from "../../../api/types";
import type { Card } from "../../../model/card";
import { placeNewCards } from "../../../model/layout/arrange";
import type { Stores } from "../../../state/stores";
import { plural } from "../../../ui/plural";
import { showError, showToast } from "../../../ui/toasts";

type ArrivalStores = Stores<"model" | "display" | "viewport" | "overlays" | "boxes" | "navigation" | "edits" | "additions">;

/** Documents that come closer together than this are shown together. */
const BURST_MS = 150;
/** More than this would be too small to tell apart. */
const MOST_FITTED = 4;

/** Returns a function that stops it. */
export function watchArrivals(stores: ArrivalStores): () => void {
  const { model, additions, navigation } = stores;
  const seen = new Set(model.documents.peek().map(({ id }) => id));
  const passages = new Map<string, Passage>();
  const fresh: Card[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  additions.onEnded = ({ id, passage }, cardId) => {
    if (cardId === undefined) return;
    const known = cardId === id ? undefined : model.card(cardId);
    if (known) {
      navigation.visit(known, { landOn: passage && landingOn(passage) });
      showToast("This hole has that document already.");
    } else if (passage) passages.set(cardId, passage);
  };

  const showFresh = () => {
    const cards = fresh.splice(0).filter((card) => model.has(card));
    if (cards[0]) announce(stores, cards, passages.get(cards[0].id));
  };
  const stopWatching = effect(() => {
    for (const card of model.documents.value) {
      if (!seen.has(card.id)) fresh.push(card);
      seen.add(card.id);
    }
    clearTimeout(timer);
    if (!additions.underWay.value && fresh.length > 0) timer = setTimeout(() => untracked(showFresh), BURST_MS);
  });

  return () => {
    stopWatching();
    clearTimeout(timer);
    // The queue goes on after the person has left the hole.
    additions.onEnded = ({ name, problem }) => problem && showError(`“${name}” was not added. ${problem}`);
  };
}

function landingOn({ content, page }: Passage) {
  return { text: content.replace(/^#+ .*\n+(?=\S)/, "").split("\n", 1)[0]!, page };
}

/** Someone who is writing, selecting or reading is told, and not moved. */
function announce(stores: ArrivalStores, cards: Card[], passage: Passage | undefined): void {
  const { model, display, viewport, overlays, boxes, navigation, edits, additions } = stores;
  const first = cards[0]!;
  const own = cards.filter(({ id }) => additions.own.has(id));
  const news = `Added ${cards.length > 1 ? plural(cards.length, "document") : `“${first.title}”`}.`;
  const show = () => {
    placeNewCards(model);
    navigation.visit(first, { landOn: passage && landingOn(passage) });
    if (cards.length > 1 && display.mode.peek() === "canvas") viewport.fit(cards.slice(0, MOST_FITTED));
  };

  const isWriting = boxes.shown.peek() || overlays.dialog.peek() || document.activeElement?.matches("input, textarea");
  const isReading = own.length === 0 && display.mode.peek() === "reader";
  if (isWriting || isReading || getSelection()?.isCollapsed === false) return showToast(news, { label: "Show", run: show });
  show();
  if (own.length === 0) return showToast(news);
  const revert = () => own.forEach((card) => model.has(card) && model.write({ type: "remove", nodeId: card.id }));
  edits.remember({ name: "the adding", revert }, news);
}
