/** The pages of a PDF's text, which the daemon marks as `<!-- page 7 -->`. */

const MARKER = /^<!-- page (\d+) -->$/gm;

function markers(markdown: string): { page: number; at: number }[] {
  return Array.from(markdown.matchAll(MARKER), (found) => ({ page: Number(found[1]), at: found.index }));
}

/** From the page's marker to the next. A page with no text has that of the next which has some. */
export function spanOfPage(markdown: string, page: number): { start: number; end: number } | undefined {
  const [own, next] = markers(markdown).filter((marker) => marker.page >= page);
  return own && { start: own.at, end: next?.at ?? markdown.length };
}

export function pageAtLine(markdown: string, line: number): number | undefined {
  return markers(markdown.split("\n", line + 1).join("\n")).at(-1)?.page;
}
