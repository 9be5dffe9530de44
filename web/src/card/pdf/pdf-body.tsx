import { batch, effect, type Signal, useComputed, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { borrowFile } from "../../api/pdf-file";
import type { Pdf } from "../../api/types";
import type { Card } from "../../model/card";
import { pageAtLine } from "../../model/markdown/pages";
import type { TextTarget } from "../../model/marks";
import { scrollerAround, wordsInView } from "../../state/body-view";
import { useBoxes, useDisplay, useMarks, useModel, useNavigation, usePdfs, useViewport } from "../../state/context";
import type { Stores } from "../../state/stores";
import { messageOf } from "../../ui/errors";
import { bindBody, BodyHost } from "../body";
import { Credit } from "../credit";
import { CardDocument } from "../markdown-body";
import { LinkPreview } from "./link-preview";
import { TextState, Transcribing } from "./text-state";
import { PageTools, Toolbar } from "./toolbar";
import { PdfView } from "./view";
import "./pdf.css";

interface PdfBodyProps {
  card: Card;
  pdf: Pdf;
  onFirstDrawn?: (() => void) | undefined;
}

/** The body of a card that holds a PDF: its pages or its text version, under a toolbar. */
export function PdfBody({ card, pdf, onFirstDrawn }: PdfBodyProps) {
  const model = useModel();
  const display = useDisplay();
  const pdfs = usePdfs();
  const { showsText } = pdfs.of(card);
  const view = useSignal<PdfView | undefined>(undefined);
  const drawsBoxes = useSignal(false);

  const mode = display.mode.value;
  const zoom = showsText.value ? 1 : pdfs.zoomOf(card, mode);

  const show = (text: boolean) => {
    if (text === showsText.peek()) return;
    display.scrollTo(card, 0);
    pdfs.show(card, text);
    display.redraw();
  };

  /** The other view opens at the same words. */
  const switchTo = (text: boolean) => {
    const here = text ? view.peek()?.wordsInView() : onItsPage(card, wordsInView(display.bodies.get(card)));
    if (text === showsText.peek()) return;
    batch(() => {
      show(text);
      pdfs.of(card).place = undefined;
      if (here) display.landing.value = { card, target: here, mode };
    });
  };

  // Words with a page are shown on it, and others in the text. A mark that is not on show is where it was made.
  useLayoutEffect(
    () =>
      effect(() => {
        const landing = display.landing.value;
        if (landing?.card !== card) return;
        const { target } = landing;
        if (typeof target !== "string") void (target.top === undefined && show(target.page === undefined));
        else if (!card.markBoxes.peek().has(target)) show(!model.card(target)?.node.origin?.anchor?.pdf);
      }),
    [],
  );

  return (
    <div class="pdf-body" style={{ "--zoom": zoom }} data-wide={zoom > 1 || undefined}>
      <Credit card={card} />
      <Toolbar showsText={showsText.value} onShow={switchTo} status={<Transcribing card={card} />}>
        {view.value && <PageTools card={card} view={view.value} drawsBoxes={drawsBoxes} />}
      </Toolbar>
      {showsText.value ? (
        <>
          <TextState card={card} pdf={pdf} />
          <CardDocument card={card} onFirstDrawn={onFirstDrawn} />
        </>
      ) : (
        <PdfPages card={card} asset={pdf.asset} view={view} drawsBoxes={drawsBoxes} onFirstDrawn={onFirstDrawn} />
      )}
    </div>
  );
}

function onItsPage(card: Card, words: TextTarget | undefined): TextTarget | undefined {
  const page = words && pageAtLine(card.body.peek() ?? "", words.line ?? 0);
  return page ? { ...words, page } : undefined;
}

interface PdfPagesProps {
  card: Card;
  asset: string;
  view: Signal<PdfView | undefined>;
  drawsBoxes: Signal<boolean>;
  onFirstDrawn: (() => void) | undefined;
}

function PdfPages({ card, asset, view, drawsBoxes, onFirstDrawn }: PdfPagesProps) {
  const model = useModel();
  const display = useDisplay();
  const boxes = useBoxes();
  const viewport = useViewport();
  const pdfs = usePdfs();
  const navigation = useNavigation();
  const marks = useMarks();
  const host = useRef<HTMLDivElement>(null);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const [attempt, setAttempt] = useState(0);
  const url = useComputed(() => model.assets.value[asset]).value;

  useLayoutEffect(() => {
    setProblem(url ? undefined : "its file is missing from this hole");
    if (!url) return;
    const { file, release } = borrowFile(url);
    let unbind: (() => void) | undefined;
    let wanted = true;
    const start = async () => {
      const opened = await file;
      const firstPage = (await opened.document.getPage(1)).getViewport({ scale: 1 });
      const scroller = scrollerAround(host.current);
      if (!wanted || !host.current || !scroller) return;
      const reading = pdfs.of(card);
      const made = new PdfView(host.current, opened, firstPage, {
        scroller,
        onScrolled: (place) => (reading.place = place),
        jump: (move) => navigation.jump(move),
        onMarksLaidOut: (markBoxes) => marks.laidOut(card, markBoxes),
        onZoom: (step) => pdfs.zoom(card, "reader", step),
        onRegion(region) {
          drawsBoxes.value = false;
          boxes.openOnSelection(card, region, { passive: false });
        },
      });
      unbind = bindPages({ display, marks, pdfs, viewport }, card, made);
      view.value = made;
      if (reading.place) made.pages.goTo(reading.place);
      else onFirstDrawn?.();
      // The reader restores its scroll position in a microtask. Drawing need not wait for a frame after that.
      queueMicrotask(() => wanted && made.pages.update());
    };
    start().catch((error) => setProblem(messageOf(error)));
    return () => {
      wanted = false;
      view.value = undefined;
      unbind?.();
      release();
    };
  }, [url, attempt]);

  useEffect(() => {
    if (!drawsBoxes.value) return;
    const cancel = ({ key }: KeyboardEvent) => key === "Escape" && (drawsBoxes.value = false);
    addEventListener("keydown", cancel);
    return () => removeEventListener("keydown", cancel);
  }, [drawsBoxes.value]);

  return (
    <>
      {problem && (
        <div class="aside" role="alert" data-tone="warn">
          <p>The pages could not be shown: {problem.replace(/\.$/, "")}. Try again, or read the text version.</p>
          <button type="button" class="button" onClick={() => setAttempt(attempt + 1)}>
            Try again
          </button>
        </div>
      )}
      {view.value && <LinkPreview view={view.value} />}
      <BodyHost card={card} host={host} class={problem ? "" : "pdf"} drags={drawsBoxes.value} />
    </>
  );
}

function bindPages(stores: Stores<"display" | "marks" | "pdfs" | "viewport">, card: Card, view: PdfView): () => void {
  const { pdfs, viewport } = stores;
  const stops = [
    bindBody(stores, card, view, () => !pdfs.of(card).showsText.value),
    viewport.camera.subscribe(() => view.pages.sharpen()),
  ];
  return () => stops.forEach((stop) => stop());
}
