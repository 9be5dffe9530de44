import type { SearchHit } from "../api/types";
import { type Card, walk } from "./card";
import { plainText } from "./markdown/render";
import { OpenBlock } from "./markdown/sections";
import type { HoleModel } from "./model";

const CONTEXT_CHARS = 80;
const MOST_CARDS = 40;
const MOST_LINES = 100;

/** Looks through the bodies in hand. Each card has one hit. */
export function searchInHand(model: HoleModel, query: string): SearchHit[] {
  const pattern = loosePattern(query);
  const hits = walk(model.roots.peek()).flatMap((card) => hitsIn(model, card, pattern, 0, 1)[0] ?? hitOn(model, card, card.title, pattern) ?? []);
  return hits.slice(0, MOST_CARDS);
}

/** The lines of a card that match after its hit. The browser's own find sees only part of a long card. */
export function furtherHits(model: HoleModel, card: Card, query: string, hits: readonly SearchHit[]): SearchHit[] {
  const line = hits.find(({ node_id }) => node_id === card.id)?.line;
  return line === undefined ? [] : hitsIn(model, card, loosePattern(query), line + 1, MOST_LINES);
}

function hitsIn(model: HoleModel, card: Card, pattern: RegExp, from: number, most: number): SearchHit[] {
  const lines = (card.body.peek() ?? "").split("\n");
  const hits: SearchHit[] = [];
  const block = new OpenBlock();
  let linesRead = 0;
  for (let line = from; line < lines.length && hits.length < most; line++) {
    // The source is searched first, since parsing is too slow for every line of a long card.
    const hit = hitOn(model, card, withoutAddresses(lines[line]!), pattern);
    if (!hit) continue;
    while (linesRead <= line) block.read(lines[linesRead++]!);
    hits.push({ ...(hitOn(model, card, asShown(lines[line]!, block), pattern) ?? hit), line });
  }
  return hits;
}

function asShown(line: string, { kind }: OpenBlock): string {
  if (kind === "code") return line;
  const source = withoutAddresses(line).trim();
  return plainText(kind === "table" ? source.replaceAll(/(?<!\\)\|/g, " ").trim() : source);
}

/** Where links lead is not on show. */
function withoutAddresses(line: string): string {
  return line.replace(/^\[[^^\]][^\]]*\]:.*/, "").replaceAll(/!?\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g, "$1");
}

function hitOn(model: HoleModel, card: Card, text: string, pattern: RegExp): SearchHit | undefined {
  const match = pattern.exec(text.normalize("NFD"));
  if (!match) return undefined;
  const { input, index, 0: matched } = match;
  const end = index + matched.length;
  return {
    hole_id: model.id,
    hole_title: model.hole.peek().title,
    node_id: card.id,
    title: card.title,
    before: input.slice(Math.max(0, index - CONTEXT_CHARS), index),
    matched: matched.normalize(),
    after: input.slice(end, end + CONTEXT_CHARS) + (input.length > end + CONTEXT_CHARS ? "…" : ""),
  };
}

/** Matches the query in decomposed text, whatever its case and accents. */
function loosePattern(query: string): RegExp {
  const letters = Array.from(query.trim().normalize("NFD").replaceAll(/\p{M}/gu, ""));
  return new RegExp(letters.map((letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}\\p{M}*`).join(""), "iu");
}
