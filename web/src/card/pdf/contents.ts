// A PDF's own outline.

import type { PDFDocumentProxy } from "pdfjs-dist";
import type { Place } from "./pages";

type Entry = NonNullable<Awaited<ReturnType<PDFDocumentProxy["getOutline"]>>>[number];

export type Destination = NonNullable<Entry["dest"]>;

export interface Heading {
  title: string;
  depth: number;
  destination: Destination;
}

/** Where among a destination's arguments its top edge is, by its kind. */
const TOP_ARGUMENT: Record<string, number> = { XYZ: 1, FitH: 0, FitBH: 0, FitR: 3 };

export async function headingsOf(document: PDFDocumentProxy): Promise<Heading[]> {
  return flatten((await document.getOutline()) ?? [], 0);
}

function flatten(entries: Entry[], depth: number): Heading[] {
  return entries.flatMap(({ title, dest, items }) => [
    ...(dest ? [{ title, depth, destination: dest }] : []),
    ...flatten(items, depth + 1),
  ]);
}

export async function placeOf(document: PDFDocumentProxy, destination: Destination): Promise<Place> {
  const found = typeof destination === "string" ? await document.getDestination(destination) : destination;
  if (!found) throw new Error("That leads to no page of this PDF. Try finding its words instead.");
  const [target, kind, ...values] = found;
  const number = (Number.isInteger(target) ? target : await document.getPageIndex(target)) + 1;
  const top = values[TOP_ARGUMENT[kind?.name] ?? -1];
  if (typeof top !== "number") return number;
  const viewport = (await document.getPage(number)).getViewport({ scale: 1 });
  return number + Math.min(Math.max(viewport.convertToViewportPoint(0, top)[1] / viewport.height, 0), 0.999);
}
