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

export function holeIdOf(pathname: string): string | undefined {
  const id = /^\/h\/([^/]+)/.exec(pathname)?.[1];
  try {
    return id && decodeURIComponent(id);
  } catch {
    return id;
  }
}

export function navigate(href: string): void {
  history.pushState(null, "", href);
  path.value = location.pathname;
}

/** Follows the app's own links without loading the page again, which would drop the WebSocket. */
export function startRouter(): void {
  addEventListener("popstate", () => (path.value = location.pathname));
  addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a");
    const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || link.closest(".card-text") || link.origin !== location.origin || link.download || wantsNewTab) return;
    event.preventDefault();
    navigate(link.href);
  });
}
