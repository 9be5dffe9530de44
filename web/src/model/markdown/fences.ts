import type { MarkdownIt, Token } from "markdown-it";
import { sectionEnv } from "./env";
import { countLines, RICH_BLOCKS } from "./sections";

/** Leaves each fence as its source, labelled with what the document should make of it. */
export function fences(md: MarkdownIt): void {
  md.core.ruler.after("block", "label_fences", ({ tokens, src, env }) => {
    const lastLine = sectionEnv(env).unfinished ? countLines(src.trimEnd()) : Infinity;
    for (const token of tokens) if (token.type === "fence" || token.type === "code_block") label(token, lastLine);
  });
  md.renderer.rules["fence"] = md.renderer.rules["code_block"] = (tokens, index, _options, _env, renderer) => {
    const token = tokens[index]!;
    return `<pre${renderer.renderAttrs(token)}><code>${md.utils.escapeHtml(token.content)}</code></pre>`;
  };
}

function label(token: Token, lastLine: number): void {
  const language = /^[\s{.]*([\w+#.-]*)/.exec(token.info)![1]!.toLowerCase();
  const [first, end] = token.map!;
  const source = token.content.replace(/\n$/, "");
  const closed = end - first === (token.content ? countLines(source) + 3 : 2) && !/[^\n]$/.test(token.content);
  token.content = source;

  if (!RICH_BLOCKS.has(language)) {
    if (language) token.attrSet("data-md-language", language);
  } else if (!closed && end > lastLine) {
    token.attrSet("data-md-block", "unfinished");
    token.content = "";
  } else if (language === "math") {
    token.attrSet("data-md-block", "display-maths");
    token.content = `$$\n${source}\n$$`;
  } else {
    token.attrSet("data-md-block", language);
    token.attrSet("data-md-id", /\sid=["']?([\w-]{1,64})/.exec(token.info)?.[1] ?? digest(source));
  }
}

/** FNV-1a, so a block keeps its id wherever it moves. */
export function digest(source: string): string {
  let hash = 0x81_1c_9d_c5;
  for (let at = 0; at < source.length; at++) hash = Math.imul(hash ^ source.charCodeAt(at), 0x01_00_01_93);
  return (hash >>> 0).toString(36).padStart(7, "0");
}
