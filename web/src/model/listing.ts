import type { Card } from "./card";

/** A file of code is one fence and nothing else, so a line's number in the markdown is its number in the file. */
export function isListing({ node, body }: Card): boolean {
  const text = (node.document && !node.document.folder && body.value?.trimEnd()) || "";
  const fence = /^`{3,}(?=[\w+#.-]*\n)/.exec(text)?.[0];
  return fence !== undefined && text.indexOf(`\n${fence}`) === text.length - fence.length - 1 && !/^`+(?:diff|mermaid|show|check|math)\n/.test(text);
}
