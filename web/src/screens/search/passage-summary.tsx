import { useMemo } from "preact/hooks";
import type { Passage } from "../../api/types";
import { fold, occurrences } from "../../model/anchoring/fold";
import { plainText } from "../../model/markdown/render";
import { Excerpt } from "./hit-summary";

const EXCERPT_CHARS = 300;

/** A library passage, from the first of the query's words that it holds. One found by meaning may hold none. */
export function PassageSummary({ passage, query }: { passage: Passage; query: string }) {
  const { source, title, heading, page, time } = passage;
  const content = useMemo(() => plainText(passage.content.replace(/^#+ .*\n+(?=\S)/, "")), [passage.content]);
  const folded = fold(content);
  const words = [query, ...query.split(/\s+/).toSorted((a, b) => b.length - a.length)];
  const [found] = words.flatMap((each) => occurrences(folded.text, fold(each).text).slice(0, 1));
  const { start, end } = found ? folded.original(found) : { start: 0, end: 0 };
  const facts = [title && title !== source && source, page && `page ${page}`, time, heading !== title && heading];
  return (
    <>
      <span class="hit-title">
        <bdi>{title ?? source}</bdi>
        <bdi class="hit-hole">{facts.filter(Boolean).join(" · ")}</bdi>
      </span>
      <Excerpt before={content.slice(0, start)} matched={content.slice(start, end)} after={content.slice(end, end + EXCERPT_CHARS)} />
    </>
  );
}
