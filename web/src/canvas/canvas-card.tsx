import { effect, useComputed } from "@preact/signals";
import { Component } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { FollowUp } from "../asking/follow-up";
import { CardContent } from "../card/content";
import { CardHeader } from "../card/header";
import { type Card, HEADER_HEIGHT, lookOf } from "../model/card";
import { makeWay } from "../model/layout/moves";
import { IS_LIVE } from "../model/link";
import { useDisplay, useFocusRequest, useModel, useSelection, useViewport } from "../state/context";
import type { Display } from "../state/display";

/** Cards coming and going around it never redraw a card. */
export class CanvasCard extends Component<{ card: Card }> {
  override shouldComponentUpdate({ card }: { card: Card }): boolean {
    return card !== this.props.card;
  }

  override render() {
    return <CardFrame card={this.props.card} />;
  }
}

function CardFrame({ card }: { card: Card }) {
  const model = useModel();
  const selection = useSelection();
  const viewport = useViewport();
  const frame = useRef<HTMLElement>(null);
  const isCurrent = useComputed(() => selection.current.value === card).value;
  const isChosen = useComputed(() => selection.chosen.value.has(card)).value;
  const { kind, status, collapsed, unread, colour, text_scale } = card.node;
  const isNew = useRef(card.isProvisional).current;

  // Moving writes styles and renders nothing.
  useLayoutEffect(
    () =>
      effect(() => {
        const { rect, node } = card;
        if (!rect || !frame.current) return;
        Object.assign(frame.current.style, {
          translate: `${rect.x}px ${rect.y}px`,
          width: `${rect.w}px`,
          maxHeight: `${node.collapsed ? HEADER_HEIGHT : rect.h}px`,
          height: card.hugsText ? "" : `${rect.h}px`,
        });
      }),
    [],
  );

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    let firstText: string | undefined;
    const resizes = new ResizeObserver(() => {
      firstText ??= card.body.peek();
      if (card.body.peek() === undefined || element.offsetHeight === card.box.h) return;
      const { box } = card;
      card.measured(element.offsetHeight);
      // Another card may have been dragged into the room that was kept under a short text.
      if (card.box.h > box.h && card.body.peek() !== firstText && !card.gripped) makeWay(model, card, box, card.box);
      model.repaint();
    });
    resizes.observe(element);
    return () => resizes.disconnect();
  }, []);

  // Tab can lead to a card that is off screen.
  const followFocus = ({ target }: FocusEvent) => {
    if (selection.current.peek() === card || !(target as Element).matches(":focus-visible")) return;
    selection.setCurrent(card);
    viewport.show(card.box);
  };

  return (
    <article
      ref={frame}
      class="card"
      aria-label={card.title}
      aria-current={isCurrent}
      data-card={card.id}
      data-kind={lookOf(card.node)}
      data-status={status}
      data-colour={colour}
      style={{ "--card-scale": text_scale }}
      data-unread={unread || undefined}
      data-chosen={isChosen || undefined}
      data-new={isNew || undefined}
      onFocusIn={followFocus}
    >
      <CardHeader card={card} onCanvas />
      {!collapsed && <CardScroller card={card} />}
      {IS_LIVE && !collapsed && kind !== "note" && <FollowUp card={card} />}
      {!collapsed && <div class="card-resize" data-grip="resize" />}
    </article>
  );
}

/** Edges start from marks, so they must follow when something above the document comes, goes or grows. */
function trackDocumentTop(display: Display, card: Card, scroller: HTMLElement): () => void {
  const resizes = new ResizeObserver(() => {
    const top = scroller.offsetTop + (scroller.querySelector<HTMLElement>(".card-document")?.offsetTop ?? 0);
    if (top === card.documentTop) return;
    card.documentTop = top;
    display.redraw();
  });
  const observeParts = () => {
    resizes.disconnect();
    for (const part of scroller.querySelectorAll(":scope > *, :scope > .pdf-body > *")) resizes.observe(part);
  };
  const changes = new MutationObserver(observeParts);
  changes.observe(scroller, { childList: true });
  observeParts();
  return () => [resizes, changes].forEach((observer) => observer.disconnect());
}

function CardScroller({ card }: { card: Card }) {
  const model = useModel();
  const display = useDisplay();
  const scroller = useRef<HTMLDivElement>(null);
  useFocusRequest(card, "body", scroller);

  useLayoutEffect(() => (scroller.current ? trackDocumentTop(display, card, scroller.current) : undefined), []);

  const onScroll = () => {
    card.scrollTop = scroller.current?.scrollTop ?? 0;
    display.redraw();
  };
  const restoreScroll = () => {
    // Scrolling forces a layout, which most cards can do without.
    if (card.scrollTop > 0) scroller.current?.scrollTo({ top: card.scrollTop, behavior: "instant" });
  };

  return (
    <div
      ref={scroller}
      class="card-scroll"
      role="group"
      aria-label="Text"
      tabIndex={0}
      onScroll={onScroll}
      onWheel={() => model.markRead(card)}
    >
      <CardContent card={card} onFirstDrawn={restoreScroll} />
    </div>
  );
}
