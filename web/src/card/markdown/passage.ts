/** Finds words in a document of any size, rendering as few of its sections as it can. */

import { best, occurrences, type Span } from "../../model/anchoring/fold";
import { locate, locateWords, type Quote } from "../../model/anchoring/locate";
import { locateLoosely } from "../../model/anchoring/loose";
import { Prose } from "../../model/anchoring/prose";
import { shortlist } from "../../model/anchoring/shortlist";
import { spanOfPage } from "../../model/markdown/pages";
import { countLines } from "../../model/markdown/sections";
import type { TextTarget } from "../../model/marks";
import type { Flow } from "./flow";
import type { SectionView } from "./section-view";

export interface Piece extends Span {
  view: SectionView;
}

/** A stretch of text, with one piece for each section that it touches. */
export type Passage = [Piece, ...Piece[]];

/** How many sections of a long document are rendered in search of a quote that has moved. */
const SHORTLIST = 3;

export function findQuote({ sections, isShort }: Flow, quote: Quote): Passage | undefined {
  const { anchor } = quote;
  const home = Math.max(0, sections.findLastIndex(({ section }) => section.offset <= (anchor?.start ?? 0)));
  const length = (anchor?.exact || quote.selectedText).length;
  const sources = sourcesOf(sections);

  function* stretches(): Generator<SectionView[]> {
    if (anchor?.exact && sections.length > 1) yield [sections[home]!];
    if (isShort) return yield sections;
    const likely = shortlist(sources, quote, home, SHORTLIST);
    for (const index of likely) yield [sections[index]!];
    // The quote may cross a cut. Markdown is longer than its text, hence the margin.
    const reach = Math.ceil((2 * length) / sections[home]!.section.source.length);
    for (const index of new Set([home, likely[0] ?? home])) yield sections.slice(Math.max(0, index - 1), index + 1 + Math.min(reach, 24));
  }

  const found: { views: SectionView[]; span: Span; score: number }[] = [];
  for (const views of sections.length > 0 ? stretches() : []) {
    const match = locate(proseOf(views), quote, offsetOf(views, anchor?.exact ? sections[home] : undefined), sources);
    if (match) found.push({ views, span: match, score: match.score });
    if (match?.score === 1) break;
  }
  const winner = best(found, ({ score }) => score);
  return winner && passageIn(winner.views, winner.span);
}

/** Finds a mark that was made on a PDF's page in the text of that page. */
export function findOnPage({ sections }: Flow, markdown: string, { selectedText, anchor }: Quote): Passage | undefined {
  const page = anchor?.pdf?.fragments[0]?.page;
  const span = page === undefined ? undefined : spanOfPage(markdown, page);
  if (!span) return undefined;
  const first = Math.max(0, sections.findLastIndex(({ section }) => section.offset <= span.start));
  const views = sections.slice(first).filter(({ section }) => section.offset < span.end);
  const line = countLines(markdown.slice(0, span.start)) - (views[0]?.section.line ?? 0);
  // A paragraph that runs on from the page before starts there.
  const from = views[0]?.map.blocks.findLast((block) => block.line <= line)?.start ?? 0;
  const found = locateLoosely(proseOf(views).text.slice(from), selectedText);
  return found && passageIn(views, { start: from + found.start, end: from + found.end });
}

/** Lands on the words nearest their line, or failing that on the block at that line. */
export function findText(flow: Flow, { text, line, page }: TextTarget): Passage | undefined {
  const view = line === undefined ? undefined : (flow.sections.findLast(({ section }) => section.line <= line) ?? flow.sections[0]);
  if (!view) return findQuote(flow, { selectedText: text });
  const { prose, blocks } = view.map;
  const localLine = line! - view.section.line;
  const block = best(blocks.filter((candidate) => candidate.line <= localLine), (candidate) => candidate.line) ?? { start: 0, line: 0 };
  const end = blocks.find(({ start }) => start > block.start)?.start ?? prose.text.length;

  // Code and plain text keep their line breaks, so the line can be counted to. A fence's first line is not shown.
  const { start } = prose.trim({ start: block.start, end });
  const fenced = /^\s*(?:```|~~~)/.test(view.section.source.split("\n")[block.line] ?? "");
  const lineStarts = occurrences(prose.text.slice(start, end), "\n").map((gap) => start + gap.end);
  const from = lineStarts[localLine - block.line - 1 - Number(fenced)] ?? start;
  if (!text) return start < end ? [{ view, start: from, end: (lineStarts.find((next) => next > from + 1) ?? end + 1) - 1 }] : undefined;
  const onward = locateWords(new Prose(prose.text.slice(from, end)), text, 0);
  if (onward) return [{ view, start: from + onward.start, end: from + onward.end }];
  const span = locateWords(prose, text, from) ?? (page === undefined ? undefined : locateLoosely(prose.text, text));
  return span ? [{ view, ...span }] : (findQuote(flow, { selectedText: text }) ?? (start < end ? [{ view, start, end }] : undefined));
}

export function sourcesOf(views: readonly SectionView[]): string[] {
  return views.map(({ section }) => section.source);
}

export function proseOf(views: readonly SectionView[]): Prose {
  return Prose.join(views.map(({ map }) => map.prose));
}

/** An anchor counts from the markdown offset of its first section, since the text before that may never be rendered. */
function offsetOf(views: readonly SectionView[], home: SectionView | undefined): number {
  const before = views.slice(0, Math.max(0, views.indexOf(home!)));
  return views[before.length]!.section.offset - before.reduce((sum, { map }) => sum + map.prose.text.length + Prose.JOIN.length, 0);
}

export function passageIn(views: readonly SectionView[], { start, end }: Span): Passage | undefined {
  const pieces: Piece[] = [];
  let offset = 0;
  for (const view of views) {
    const { length } = view.map.prose.text;
    const piece = { view, start: Math.max(start - offset, 0), end: Math.min(end - offset, length) };
    if (piece.start < piece.end) pieces.push(piece);
    offset += length + Prose.JOIN.length;
  }
  return pieces.length > 0 ? (pieces as Passage) : undefined;
}
