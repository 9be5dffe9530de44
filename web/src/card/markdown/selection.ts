import { countCopies } from "../../model/anchoring/company";
import { occurrences, type Span } from "../../model/anchoring/fold";
import { locateWords } from "../../model/anchoring/locate";
import { Prose } from "../../model/anchoring/prose";
import type { Description } from "../../state/body-view";
import { drawnDiagram } from "./blocks/diagram";
import { holds, type Selected } from "./browser-selection";
import { passageIn, proseOf, sourcesOf } from "./passage";
import { boundsOf, nodesOf, rectsOf } from "./passage-boxes";
import type { SectionView } from "./section-view";
import { ancestry, type Point, standIns, TextMap } from "./text-map";

/** An ask quotes no more sections than this, however far the selection runs. */
const MOST_SECTIONS = 20;

export function describeSelection(sections: readonly SectionView[], selected: Selected): Description | undefined {
  const { views, prose, span } = selectedStretch(sections, selected, MOST_SECTIONS);
  const labels = selectedLabels(selected);
  const quoted = labels ? { start: span.start + labels.span.start, end: span.start + labels.span.end } : span;
  const passage = passageIn(views, quoted);
  if (!passage) return undefined;

  const anchor = prose.describe(quoted);
  const selectedText = labels?.words ?? anchor.exact;
  const [{ view, start: localStart }] = passage;
  const start = view.section.offset + localStart;
  return {
    selectedText,
    anchor: { ...anchor, ...countCopies(anchor, sourcesOf(sections)), start, end: start + anchor.exact.length, line: view.lineAt(localStart) },
    rect: boundsOf(rectsOf(nodesOf(passage, selectedText))),
  };
}

/** The text to copy where the browser's would be wrong: typeset glyphs, or nothing for sections that are not mounted. */
export function textToCopy(sections: readonly SectionView[], selected: Selected): string | undefined {
  const { views, prose, span } = selectedStretch(sections, selected, Infinity);
  const hasMaths = prose.formulas.some(({ start, end }) => start < span.end && span.start < end);
  return hasMaths || views.some(({ mounted }) => !mounted) ? prose.text.slice(span.start, span.end) : undefined;
}

/** An end that lies outside the document is drawn in to its edge. */
function selectedStretch(sections: readonly SectionView[], { start, end }: Selected, most: number) {
  const indexOf = (point: Point) => sections.findIndex(({ element }) => holds(element, point));
  const first = Math.max(0, indexOf(start));
  const last = indexOf(end) < 0 ? sections.length - 1 : indexOf(end);
  const views = sections.slice(first, Math.min(last + 1, first + most));
  const prose = proseOf(views);
  const { map } = views.at(-1)!;
  const unselectedTail = map.prose.text.length - (map.offsetOf(end, "end") ?? map.prose.text.length);
  const span = { start: views[0]!.map.offsetOf(start, "start") ?? 0, end: prose.text.length - unselectedTail };
  return { views, prose, span: prose.trim(span) };
}

/** For a selection within one diagram: its words, and the part of the diagram's source that stands for them. */
function selectedLabels({ start, end }: Selected): { words: string; span: Span } | undefined {
  const diagram = [...ancestry(start.node)].find((node) => standIns.get(node)?.kind === "diagram");
  if (!(diagram instanceof Element) || !holds(diagram, end)) return undefined;
  const map = new TextMap(drawnDiagram(diagram) ?? diagram.lastChild!);
  const inPicture = map.prose.trim({ start: map.offsetOf(start, "start") ?? 0, end: map.offsetOf(end, "end") ?? map.prose.text.length });
  const words = map.prose.text.slice(inPicture.start, inPicture.end);
  if (!words) return undefined;

  const source = standIns.get(diagram)!.text.trim();
  const nth = occurrences(map.prose.text.slice(0, inPicture.start), words).length;
  return { words, span: occurrences(source, words)[nth] ?? locateWords(new Prose(source), words, 0) ?? { start: 0, end: source.length } };
}
