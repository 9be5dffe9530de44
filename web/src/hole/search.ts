import type { SearchHit } from "../api/types";
import { walk } from "./card";
import type { HoleModel } from "./model";

const CONTEXT_CHARS = 80;
const MOST_HITS = 40;

/** Asks the daemon, or in a read-only hole looks through the bodies in hand. */
export async function search(model: HoleModel, query: string, everywhere: boolean): Promise<SearchHit[]> {
  if (model.link) return model.link.search(query, everywhere);
  const pattern = loosePattern(query);
  const hits = walk(model.roots.peek()).flatMap((card): SearchHit[] => {
    const body = (card.body.peek() ?? "").normalize("NFD");
    const match = pattern.exec(body) ?? pattern.exec(card.title.normalize("NFD"));
    if (!match) return [];
    const { input, index, 0: matched } = match;
    const end = index + matched.length;
    return [
      {
        hole_id: model.id,
        hole_title: model.hole.peek().title,
        node_id: card.id,
        title: card.title,
        before: input.slice(Math.max(0, index - CONTEXT_CHARS), index),
        matched: matched.normalize(),
        after: input.slice(end, end + CONTEXT_CHARS),
        line: input === body ? body.slice(0, index).split("\n").length - 1 : undefined,
      },
    ];
  });
  return hits.slice(0, MOST_HITS);
}

/** Matches the query in decomposed text, whatever its case and accents. */
function loosePattern(query: string): RegExp {
  const letters = Array.from(query.trim().normalize("NFD").replaceAll(/\p{M}/gu, ""));
  return new RegExp(letters.map((letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}\\p{M}*`).join(""), "iu");
}
