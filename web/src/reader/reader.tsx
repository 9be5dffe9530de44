import { useComputed } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { FollowUp } from "../asking/follow-up";
import { CardContent } from "../card/content";
import { CardMenuButton, CardTitle } from "../card/header";
import { Keep } from "../card/keep";
import { quoteOf } from "../model/anchoring/pdf";
import { type Card, inReadingOrder, walk } from "../model/card";
import { IS_LIVE } from "../model/link";
import { useDisplay, useFocusRequest, useModel, useNavigation, useOverlays, useSelection } from "../state/context";
import { IconButton } from "../ui/icon";
import { Breadcrumbs } from "./breadcrumbs";
import { Rail } from "./rail";

const FOLLOW_UPS_AT_ONCE = 12;

/** Those on a PDF go in the rail, since its foot may be hundreds of pages away. */
const isFollowUp = ({ node, parent }: Card) => node.kind === "answer" && !quoteOf(node.origin) && !parent?.node.pdf;

/** One card as a page, with its follow-ups after it and its branches beside it. */
export function Reader() {
  const card = useSelection().current.value;
  return card ? <Page key={card.id} card={card} /> : null;
}

function Page({ card }: { card: Card }) {
  const display = useDisplay();
  const overlays = useOverlays();
  const navigation = useNavigation();
  const page = useRef<HTMLElement>(null);
  useFocusRequest(card, "body", page);
  const thread = walk(card.children.filter(isFollowUp), (each) => each.children.filter(isFollowUp));
  const [earlier, showEarlier] = useState(Math.max(0, thread.length - FOLLOW_UPS_AT_ONCE));
  const hasOwnTitle = useComputed(
    () => card.node.pdf || (!card.parent && !card.isAskedOfHole && /^(---\n[^]{0,4000}?\n---\n)?\s*# /.test(card.body.value ?? "# ")),
  ).value;
  const isRenaming = overlays.renaming.value === card;

  const onScroll = () => {
    display.readerScrolls.set(card, page.current?.scrollTop ?? 0);
    display.redraw();
  };
  const restoreScroll = () =>
    page.current?.scrollTo({ top: display.readerScrolls.get(card) ?? 0, behavior: "instant" });

  return (
    <main ref={page} class="reader" aria-label="Reader" tabIndex={0} onScroll={onScroll}>
      <div class="reader-page">
        <div class="reader-column">
          <div class="reader-top">
            <Breadcrumbs card={card} />
            {card.parent && (
              <IconButton
                icon="back"
                label="Back to the origin"
                shortcut="H"
                onClick={() => navigation.visitOrigin(card)}
              />
            )}
            {IS_LIVE && <Keep card={card} />}
            <CardMenuButton card={card} />
          </div>
          <article aria-label={card.title} data-card={card.id} data-status={card.node.status}>
            {(!hasOwnTitle || isRenaming) && <CardTitle card={card} as="h1" />}
            <CardContent card={card} onFirstDrawn={() => queueMicrotask(restoreScroll)} />
          </article>
          {earlier > 0 && (
            <button type="button" class="button" onClick={() => showEarlier(Math.max(0, earlier - FOLLOW_UPS_AT_ONCE))}>
              Show earlier follow-ups ({earlier})
            </button>
          )}
          {thread.slice(earlier).map((each) => (
            <InlineFollowUp key={each.id} card={each} />
          ))}
          {IS_LIVE && <FollowUp card={card} />}
        </div>
        <Rail
          card={card}
          branches={[card, ...thread.slice(earlier)].flatMap((each) =>
            inReadingOrder(each.children.filter((child) => !isFollowUp(child))),
          )}
        />
      </div>
    </main>
  );
}

function InlineFollowUp({ card }: { card: Card }) {
  const model = useModel();
  const navigation = useNavigation();
  const article = useRef<HTMLElement>(null);
  const { unread, status } = card.node;

  useEffect(() => {
    if (card.isProvisional) article.current?.scrollIntoView({ block: "center" });
  }, []);

  useEffect(() => {
    if (!unread || !article.current) return;
    const seen = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && model.markRead(card),
    );
    seen.observe(article.current);
    return () => seen.disconnect();
  }, [unread]);

  return (
    <article ref={article} class="inline-follow-up" aria-label={card.title} data-card={card.id} data-status={status}>
      <header>
        <CardTitle card={card} />
        <IconButton icon="book" label="Read on its own" onClick={() => navigation.visit(card)} />
        <CardMenuButton card={card} />
      </header>
      <CardContent card={card} />
    </article>
  );
}
