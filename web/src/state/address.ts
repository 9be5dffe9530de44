import { signal } from "@preact/signals";
import type { SearchHit } from "../api/types";
import { cardQuery, wordsOf } from "../model/view";

/** Only the path picks the page. The query is the hole's own business. */
export const path = signal(location.pathname);

export function holeHref(holeId: string): string {
  return `/h/${encodeURIComponent(holeId)}`;
}

export function hitHref(hit: SearchHit): string {
  return holeHref(hit.hole_id) + cardQuery(hit.node_id, "canvas", wordsOf(hit));
}

export function navigate(href: string): void {
  history.pushState(null, "", href);
  path.value = location.pathname;
}
