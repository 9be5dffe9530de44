import { computed, effect, untracked } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Card, showsEarlierText } from "../model/card";
import type { TextTarget } from "../model/marks";
import { scrollerAround, wordsInView } from "../state/body-view";
import { useDisplay, useMarks, useModel, useNavigation } from "../state/context";
import type { Stores } from "../state/stores";
import { showToast } from "../ui/toasts";
import { bindBody, BodyHost } from "./body";
import { marksLost } from "./lost-marks";
import { DocumentView } from "./markdown";
import { resultsFor } from "./markdown/blocks/quiz-results";

/** Where each card was as it left the page. Unseen sections have guessed heights, so pixels alone would not lead back. */
const leftAt = new WeakMap<Card, { scroll: number; words: TextTarget }>();

type BodyStores = Stores<"model" | "display" | "navigation" | "marks">;

interface CardDocumentProps {
  card: Card;
  /** Restores the scroll position, for a body that has a scroller of its own. */
  onFirstDrawn?: (() => void) | undefined;
}

/** A card's markdown. */
export function CardDocument({ card, onFirstDrawn }: CardDocumentProps) {
  const stores = { model: useModel(), display: useDisplay(), navigation: useNavigation(), marks: useMarks() };
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (host.current ? bindDocument(stores, card, host.current, onFirstDrawn) : undefined), [card]);
  return <BodyHost card={card} host={host} />;
}

/** Where the images among a hole's assets are. */
export function assetFinder(assets: Record<string, string>) {
  return (name: string) => (Object.hasOwn(assets, name) ? assets[name] : undefined);
}

/** Feeds a document view from the model, without rendering any component. Returns a function that ends it. */
function bindDocument(stores: BodyStores, card: Card, host: HTMLElement, onFirstDrawn?: () => void): () => void {
  const { model, display, navigation, marks } = stores;
  const view = new DocumentView(host, {
    onQuiz: (id, result) => model.write({ type: "patch", nodeId: card.id, body: { checks: { [id]: result } } }),
    jump: (move) => navigation.jump(move),
    onCardLink(cardId, landOn) {
      const linked = model.card(cardId);
      if (linked) navigation.visit(linked, { landOn });
      else showToast("That card is no longer in this hole.");
    },
    onMarksLaidOut: (boxes) => marks.laidOut(card, boxes),
    onMarksLost: marksLost(card),
  });
  const isLoaded = computed(() => card.body.value !== undefined);
  const isStreaming = computed(() => card.node.status === "pending" && !showsEarlierText(card.node));
  let isDrawn = false;
  let returning = 0;

  const arrive = () => {
    const left = leftAt.get(card);
    if (left?.scroll === display.scrollOf(card)) returning = requestAnimationFrame(() => view.reveal(left.words));
    onFirstDrawn?.();
  };
  const leave = () => {
    cancelAnimationFrame(returning);
    const words = onFirstDrawn && wordsInView(view);
    if (words) leftAt.set(card, { scroll: scrollerAround(host)!.scrollTop, words });
  };

  const stops = [
    leave,
    model.bodies.use(card),
    computed(() => card.node.base_url).subscribe((baseUrl) => view.setOptions({ baseUrl })),
    computed(() => resultsFor(card.node.version, card.node.checks)).subscribe((quizzes) => view.setOptions({ quizzes })),
    model.assets.subscribe((assets) => view.setOptions({ assetUrl: assetFinder(assets) })),
    effect(() => {
      const [markdown, streaming] = [card.body.value, isStreaming.value];
      if (markdown === undefined) return;
      untracked(() => {
        view.setMarkdown(markdown, { streaming });
        if (!isDrawn && onFirstDrawn) arrive();
        isDrawn = true;
      });
    }),
    bindBody(stores, card, view, () => isLoaded.value),
  ];
  return () => stops.forEach((stop) => stop());
}
