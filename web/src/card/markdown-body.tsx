import { computed, effect, untracked } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Card, showsEarlierText } from "../model/card";
import { citationOf } from "../model/citations";
import { isListing } from "../model/listing";
import type { Link } from "../model/markdown/links";
import type { TextTarget } from "../model/marks";
import type { HoleModel } from "../model/model";
import { scrollerAround, wordsInView } from "../state/body-view";
import { useDisplay, useLinks, useMarks, useModel, useNavigation } from "../state/context";
import type { Stores } from "../state/stores";
import { bindBody, BodyHost } from "./body";
import { marksLost } from "./lost-marks";
import { DocumentView } from "./markdown";
import type { Chip } from "./markdown/blocks/drawing";
import { resultsFor } from "./markdown/blocks/quiz-results";

/** Where each card was as it left the page. Unseen sections have guessed heights, so pixels alone would not lead back. */
const leftAt = new WeakMap<Card, { scroll: number; words: TextTarget }>();

type BodyStores = Stores<"model" | "display" | "navigation" | "marks" | "links">;

interface CardDocumentProps {
  card: Card;
  /** Restores the scroll position, for a body that has a scroller of its own. */
  onFirstDrawn?: (() => void) | undefined;
}

/** A card's markdown. */
export function CardDocument({ card, onFirstDrawn }: CardDocumentProps) {
  const stores = { model: useModel(), display: useDisplay(), navigation: useNavigation(), marks: useMarks(), links: useLinks() };
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (host.current ? bindDocument(stores, card, host.current, onFirstDrawn) : undefined), [card]);
  return <BodyHost card={card} host={host} />;
}

/** Where the images among a hole's assets are. */
export function assetFinder(assets: Record<string, string>) {
  return (name: string) => (Object.hasOwn(assets, name) ? assets[name] : undefined);
}

function chipOf(model: HoleModel, card: Card, link: Link): Chip {
  const citation = citationOf(card, link);
  if (!citation) return { state: card.node.status === "pending" ? "checking" : "unverified", title: "Source" };
  const title = model.card(citation.node_id)?.title ?? citation.title ?? "No source";
  return { state: citation.verified ? "verified" : "unverified", title, page: citation.page };
}

/** Feeds a document view from the model, without rendering any component. Returns a function that ends it. */
function bindDocument(stores: BodyStores, card: Card, host: HTMLElement, onFirstDrawn?: () => void): () => void {
  const { model, display, navigation, marks, links } = stores;
  const view = new DocumentView(host, {
    onQuiz: (id, result) => model.write({ type: "patch", nodeId: card.id, body: { checks: { [id]: result } } }),
    jump: (move) => navigation.jump(move),
    onLink: (link, from, isByTouch) => links.follow({ card, link, from }, isByTouch),
    onPeek: (peek) => links.peek(peek && { card, ...peek }),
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
    computed(() => model.folders.value.length > 0).subscribe((linksFiles) => view.setOptions({ linksFiles })),
    computed(() => isListing(card)).subscribe((listing) => view.setOptions({ isListing: listing })),
    // Chips change with their verdicts, and with the titles of their sources.
    effect(() => {
      for (const { node_id } of card.node.citations ?? []) void model.card(node_id)?.title;
      view.setOptions({ chipOf: (link) => untracked(() => chipOf(model, card, link)) });
    }),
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
