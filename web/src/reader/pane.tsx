import { useComputed } from "@preact/signals";
import type { ComponentChildren, RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { FollowUp } from "../asking/follow-up";
import { Backlinks } from "../card/backlinks";
import { CardContent } from "../card/content";
import { CardMenuButton, CardTitle } from "../card/header";
import { Keep } from "../card/keep";
import type { Card } from "../model/card";
import { IS_LIVE } from "../model/link";
import { followUpsOf, isLongDocument } from "../model/threads";
import { useDisplay, useFocusRequest, useModel, useNavigation, useOverlays, usePanes, useSelection } from "../state/context";
import { IconButton } from "../ui/icon";
import { Breadcrumbs } from "./breadcrumbs";
import { branchesOf, RailItems } from "./rail";

const FOLLOW_UPS_AT_ONCE = 12;
const OPENS_WITH_TITLE = /^(---\n[^]{0,4000}?\n---\n)?\s*# /;

interface PaneProps {
  card: Card;
  /** An `earlier` conversation is the one that the answer on show branched from. */
  place: "source" | "earlier" | "beside";
  onTurnedTo?: () => void;
}

/** One card and its follow-ups, which scroll by themselves. */
export function Pane({ card, place, onTurnedTo }: PaneProps) {
  const model = useModel();
  const display = useDisplay();
  const selection = useSelection();
  const overlays = useOverlays();
  const pane = useRef<HTMLElement>(null);
  useFocusRequest(card, "body", pane);
  const thread = followUpsOf(card);
  const [folded, fold] = useState(Math.max(0, thread.length - FOLLOW_UPS_AT_ONCE));
  const current = selection.current.value;
  const earlier = Math.min(folded, thread.includes(current!) ? thread.indexOf(current!) : folded);
  const hasOwnTitle = useComputed(() => card.node.pdf || (place === "source" && !card.parent && OPENS_WITH_TITLE.test(card.body.value ?? "# "))).value;
  const branches = place === "source" ? [] : branchesOf(card);

  const onScroll = () => {
    display.readerScrolls.set(card, pane.current?.scrollTop ?? 0);
    display.redraw();
  };
  const restoreScroll = () => pane.current?.scrollTo({ top: display.readerScrolls.get(card) ?? 0, behavior: "instant" });
  // Keys act on the card that was last pressed.
  const onPointerDown = ({ target }: PointerEvent) => {
    selection.setCurrent(model.card((target as Element).closest<HTMLElement>("[data-card]")?.dataset.card) ?? card);
    onTurnedTo?.();
  };

  return (
    <section ref={pane} class="reader" data-place={place} aria-label={place === "source" ? "Source" : `Answer: ${card.title}`} tabIndex={0} onScroll={onScroll} onPointerDown={onPointerDown}>
      <div class="reader-column">
        <PaneTop card={card} place={place} />
        <Article card={card}>
          {(!hasOwnTitle || overlays.renaming.value === card) && <CardTitle card={card} as={place === "source" ? "h1" : "h2"} />}
          <CardContent card={card} onFirstDrawn={() => queueMicrotask(restoreScroll)} />
        </Article>
        {earlier > 0 && (
          <button type="button" class="button" onClick={() => fold(Math.max(0, earlier - FOLLOW_UPS_AT_ONCE))}>
            Show earlier follow-ups ({earlier})
          </button>
        )}
        {thread.slice(earlier).map((each) => (
          <InlineFollowUp key={each.id} card={each} />
        ))}
        {IS_LIVE && !isLongDocument(card) && <FollowUp card={card} after={thread.findLast(({ node }) => node.status !== "stopped")} />}
        {branches.length > 0 && (
          <nav class="branches" aria-label={`Branches of ${card.title}`}>
            <h3 class="eyebrow">Branches</h3>
            <RailItems cards={branches} />
          </nav>
        )}
      </div>
    </section>
  );
}

function PaneTop({ card, place }: PaneProps) {
  const navigation = useNavigation();
  const { source } = usePanes();
  return (
    <div class="reader-top">
      <Breadcrumbs card={card} />
      {card.parent && <IconButton icon="back" label="Back to the origin" shortcut="H" onClick={() => navigation.visitOrigin(card)} />}
      <Backlinks card={card} />
      {IS_LIVE && <Keep card={card} />}
      <CardMenuButton card={card} />
      {place === "beside" && <IconButton icon="close" label="Close the answer" onClick={() => navigation.visit(source.peek()!)} />}
    </div>
  );
}

interface ArticleProps {
  card: Card;
  class?: string;
  element?: RefObject<HTMLElement | null>;
  children: ComponentChildren;
}

/** It counts as read once it is in sight. */
function Article({ card, class: name, element, children }: ArticleProps) {
  const model = useModel();
  const selection = useSelection();
  const own = useRef<HTMLElement>(null);
  const article = element ?? own;
  const isCurrent = useComputed(() => selection.current.value === card).value;
  const { unread, status, text_scale } = card.node;

  useEffect(() => {
    if (!unread || !article.current) return;
    const seen = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && document.visibilityState === "visible" && model.markRead(card));
    seen.observe(article.current);
    return () => seen.disconnect();
  }, [unread]);

  return (
    <article ref={article} class={name} aria-label={card.title} aria-current={isCurrent} data-card={card.id} data-status={status} style={{ "--card-scale": text_scale }} tabIndex={element && -1}>
      {children}
    </article>
  );
}

function InlineFollowUp({ card }: { card: Card }) {
  const { sought } = usePanes();
  const article = useRef<HTMLElement>(null);
  useFocusRequest(card, "body", article);
  const isSought = useComputed(() => sought.value === card).value;

  // After the pane has taken up the scroll position that it remembers.
  useLayoutEffect(() => {
    if (!isSought) return;
    const frame = requestAnimationFrame(() => {
      article.current?.scrollIntoView({ block: card.isProvisional ? "center" : "start" });
      sought.value = undefined;
    });
    return () => cancelAnimationFrame(frame);
  }, [isSought]);

  return (
    <Article card={card} class="inline-follow-up" element={article}>
      <header>
        <CardTitle card={card} />
        <Backlinks card={card} />
        <CardMenuButton card={card} />
      </header>
      <CardContent card={card} />
    </Article>
  );
}
