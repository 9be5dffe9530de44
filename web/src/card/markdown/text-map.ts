import type { Span } from "../../model/anchoring/fold";
import { Prose } from "../../model/anchoring/prose";

/** Marks an element that is interface rather than content: it has no text. */
export const CHROME = "doc-chrome";

/** An element that counts as fixed text, whether or not it has been drawn yet. */
interface StandIn {
  text: string;
  kind: "formula" | "diagram";
}

export const standIns = new WeakMap<Node, StandIn>();

export interface Point {
  node: Node;
  offset: number;
}

interface Run extends Span {
  /** A text node or a stand-in. */
  node: Node;
}

const GAPS = new Map<string, string>();
for (const tag of "p h1 h2 h3 h4 h5 h6 pre blockquote table hr figure details".split(" ")) GAPS.set(tag, "\n\n");
for (const tag of "div li ul ol dl dt dd tr caption summary figcaption button section text".split(" ")) GAPS.set(tag, "\n");
for (const tag of ["td", "th"]) GAPS.set(tag, "\t");
const GAPS_BY_WIDTH = ["", " ", "\t", "\n", "\n\n"];
const UNSEEN = new Set(["style", "title", "desc", "defs", "rt", "rp"]);

/** The text under a node, shadow roots included, and the way between its offsets and the DOM. */
export class TextMap {
  readonly prose: Prose;
  /** Where each block starts, with its markdown line. */
  readonly blocks: { start: number; line: number }[] = [];
  readonly #runs: Run[] = [];
  readonly #spans = new Map<Node, Span>();
  readonly #formulas: Span[] = [];
  readonly #figures: Span[] = [];
  #text = "";
  #gap = "";

  constructor(root: Node) {
    this.#readChildren(root, false);
    this.#spans.set(root, { start: 0, end: this.#text.length });
    this.prose = new Prose(this.#text, this.#formulas, this.#figures);
  }

  /** A point inside a stand-in counts as whichever of its ends is asked for. */
  offsetOf({ node, offset }: Point, side: keyof Span): number | undefined {
    const span = this.#spans.get(node);
    // A triple click ends at the very start of the next block, and has not selected it.
    if (!span || standIns.has(node)) return this.#enclosing(node)?.[node instanceof Element && offset === 0 ? "start" : side];
    if (node instanceof Text) return Math.min(span.start + offset, span.end);
    const child = node.childNodes[offset];
    return (child && this.#spans.get(child)?.start) ?? span.end;
  }

  pointAt(offset: number, side: keyof Span): Point | undefined {
    const run = side === "start" ? (this.#runs.find(({ end }) => end > offset) ?? this.#runs.at(-1)) : this.#runs.findLast(({ start }) => start < offset);
    return run && pointIn(run, offset, side);
  }

  /** The stand-ins within a span, and ranges over the rest of it. No range crosses into a shadow root. */
  cover(span: Span): { ranges: Range[]; elements: (Span & { element: Element })[] } {
    const ranges: Range[] = [];
    const elements: (Span & { element: Element })[] = [];
    let open: Range | undefined;
    for (const run of this.#runs) {
      if (run.end <= span.start || run.start >= span.end) continue;
      if (run.node instanceof Element) {
        elements.push({ element: run.node, start: run.start, end: run.end });
        open = undefined;
        continue;
      }
      if (open?.startContainer.getRootNode() !== run.node.getRootNode()) {
        ranges.push((open = new Range()));
        open.setStart(run.node, pointIn(run, span.start, "start").offset);
      }
      open.setEnd(run.node, pointIn(run, span.end, "end").offset);
    }
    return { ranges, elements };
  }

  #enclosing(node: Node): Span | undefined {
    return [...ancestry(node)].map((holder) => this.#spans.get(holder)).find(Boolean);
  }

  #readChildren(parent: Node, preformatted: boolean): void {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      const start = this.#text.length;
      if (node instanceof Element) this.#readElement(node, preformatted);
      else if (node instanceof Text && (preformatted || (start > 0 && !this.#gap) || /\S/.test(node.data))) this.#addRun(node, node.data);
      if (!this.#spans.has(node)) this.#spans.set(node, { start, end: this.#text.length });
    }
  }

  #readElement(element: Element, preformatted: boolean): void {
    const { localName, shadowRoot } = element;
    if (UNSEEN.has(localName) || element.classList.contains(CHROME)) return;
    const start = this.#text.length;
    const line = element.getAttribute("data-md-line");
    if (line && /^\d+$/.test(line)) this.blocks.push({ start, line: Number(line) });
    const gap = GAPS.get(localName) ?? (localName === "tspan" && element.hasAttribute("x") ? " " : "");
    this.#widenGap(gap);

    const standIn = standIns.get(element);
    if (standIn) {
      const run = this.#addRun(element, standIn.text);
      if (standIn.kind === "formula") this.#formulas.push(run);
    } else if (localName === "br") this.#text += "\n";
    else this.#readChildren(shadowRoot ?? element, preformatted || localName === "pre");

    if (shadowRoot && !standIn) this.#spans.set(shadowRoot, { start, end: this.#text.length });
    if (element.classList.contains("doc-figure")) this.#figures.push({ start, end: this.#text.length });
    this.#widenGap(gap);
  }

  #widenGap(gap: string): void {
    if (GAPS_BY_WIDTH.indexOf(gap) > GAPS_BY_WIDTH.indexOf(this.#gap)) this.#gap = gap;
  }

  #addRun(node: Node, text: string): Span {
    if (this.#text) this.#text += this.#gap;
    this.#gap = "";
    const span = { start: this.#text.length, end: this.#text.length + text.length };
    this.#text += text;
    this.#runs.push({ node, ...span });
    this.#spans.set(node, span);
    return span;
  }
}

function pointIn({ node, start, end }: Run, offset: number, side: keyof Span): Point {
  if (node instanceof Text) return { node, offset: Math.min(Math.max(offset, start), end) - start };
  const parent = node.parentNode!;
  return { node: parent, offset: Array.prototype.indexOf.call(parent.childNodes, node) + Number(side === "end") };
}

/** The node, then everything that holds it. */
export function* ancestry(node: Node | null): Generator<Node> {
  for (let at = node; at; at = at instanceof ShadowRoot ? at.host : at.parentNode) yield at;
}
