import { useEffect, useState } from "preact/hooks";
import { borrowFile } from "../api/pdf-file";
import type { PdfFragment } from "../api/types";
import { boundsOfQuad } from "../model/anchoring/pdf";
import type { Card } from "../model/card";

/** Of the longer side. Sharp at the size that the reader shows it. */
const PIXELS = 1200;

interface Picture {
  image: Blob;
  /** Width over height. */
  shape: number;
}

/** Drawn once, so that panning past a card opens no PDF. */
const pictures = new WeakMap<Card, Promise<Picture>>();

interface FigureProps {
  card: Card;
  /** The PDF's. */
  url: string;
  box: PdfFragment;
  words: string;
}

/** The part of a PDF's page that a card was asked about. If it cannot be drawn, its words stand in. */
export function Figure({ card, url, box, words }: FigureProps) {
  const [shown, setShown] = useState<{ source: string; shape: number } | "failed" | undefined>(undefined);

  useEffect(() => {
    if (!pictures.has(card)) pictures.set(card, draw(url, box));
    const showing = pictures.get(card)!.then(({ image, shape }) => ({ source: URL.createObjectURL(image), shape }));
    showing.then(setShown, () => {
      pictures.delete(card);
      setShown("failed");
    });
    return () => void showing.then(({ source }) => URL.revokeObjectURL(source), () => undefined);
  }, [card]);

  if (shown === "failed") return <span class="origin-quote">{words}</span>;
  const { left, right, top, bottom } = boundsOfQuad(box.quads[0]!);
  const shape = shown?.shape ?? (right - left) / (top - bottom);
  return (
    <>
      <img src={shown?.source} alt={shown ? "The boxed figure" : ""} draggable={false} style={{ "--shape": shape }} />
      Page {box.page}
    </>
  );
}

async function draw(url: string, { page: number, quads }: PdfFragment): Promise<Picture> {
  const { file, release } = borrowFile(url);
  try {
    const page = await (await file).document.getPage(number);
    const { left, right, top, bottom } = boundsOfQuad(quads[0]!);
    const scale = PIXELS / Math.max(right - left, top - bottom) / page.userUnit;
    // The page may be turned, so any corner may come first.
    const [x1, y1, x2, y2] = page.getViewport({ scale }).convertToViewportRectangle([left, bottom, right, top]);
    const [width, height] = [Math.ceil(Math.abs(x2 - x1)), Math.ceil(Math.abs(y2 - y1))];
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    await page.render({ canvas, viewport: page.getViewport({ scale, offsetX: -Math.min(x1, x2), offsetY: -Math.min(y1, y2) }) }).promise;
    const image = await new Promise<Blob | null>((done) => canvas.toBlob(done));
    if (!image) throw new Error("The box is empty.");
    return { image, shape: width / height };
  } finally {
    release();
  }
}
