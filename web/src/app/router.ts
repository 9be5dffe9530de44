import { navigate, path } from "../state/address";

export function holeIdOf(pathname: string): string | undefined {
  const id = /^\/h\/([^/]+)/.exec(pathname)?.[1];
  try {
    return id && decodeURIComponent(id);
  } catch {
    return id;
  }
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
