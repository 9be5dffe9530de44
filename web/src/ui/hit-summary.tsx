import type { SearchHit } from "../api/types";

/** Enough to read into the match, while keeping it on the first line. */
const LEAD_IN_CHARS = 48;

function withoutMarkup(markdown: string): string {
  return markdown.replaceAll(/[*`]|^#+ |^> /gm, "");
}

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

export function Excerpt({ before: markdown, matched, after }: Pick<SearchHit, "before" | "matched" | "after">) {
  const before = withoutMarkup(markdown);
  return (
    <span class="hit-text" dir="auto">
      {before.length > LEAD_IN_CHARS ? `…${before.slice(-LEAD_IN_CHARS).replace(/^\S*\s/, "")}` : before}
      <mark>{matched}</mark>
      {withoutMarkup(after)}
    </span>
  );
}
