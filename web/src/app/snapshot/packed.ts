/** The text that the build gzipped into an element. */
export function unpack({ textContent }: Element): Promise<string> {
  const bytes = Uint8Array.from(atob(textContent), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** The page's policy lets this run only if the build listed its hash. */
export function runScript(code: string): void {
  document.head.append(Object.assign(document.createElement("script"), { textContent: code }));
}
