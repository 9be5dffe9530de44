import type { SearchHit } from "../../api/types";

/** Enough to read into the match, while keeping it on the first line. */
const LEAD_IN_CHARS = 48;

export function HitSummary({ hit, namesHole }: { hit: SearchHit; namesHole: boolean }) {
  return (
    <>
      <span class="hit-title">
        <bdi>{hit.title}</bdi>
        {namesHole && hit.hole_title !== hit.title && <bdi class="hit-hole">{hit.hole_title}</bdi>}
      </span>
      <Excerpt {...hit} />
    </>
  );
}

export function Excerpt({ before, matched, after }: Pick<SearchHit, "before" | "matched" | "after">) {
  return (
    <span class="hit-text" dir="auto">
      {before.length > LEAD_IN_CHARS ? `…${before.slice(-LEAD_IN_CHARS).replace(/^\S*\s/, "")}` : before}
      <mark>{matched}</mark>
      {after}
    </span>
  );
}
