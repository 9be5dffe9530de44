// Stands in for `card/markdown/libraries`. The daemon adds a part to the page only when the hole needs it.

import type { KatexOptions } from "katex";
import { Lazy } from "../../card/markdown/libraries/lazy";
import { runScript, unpack } from "./packed";

/** Runs a part, and returns the global that it defines. */
async function unpackPart<T>(part: string, global: string): Promise<T> {
  const packed = document.getElementById(`part-${part}`);
  if (!packed) throw new Error(`This snapshot was made without its ${part} part.`);
  runScript(await unpack(packed));
  return Reflect.get(window, global);
}

export const katex = new Lazy(async () => {
  const { render } = await unpackPart<typeof import("katex").default>("maths", "katex");
  // MathML needs neither fonts nor a style sheet.
  return { render: (tex: string, into: HTMLElement, options: KatexOptions) => render(tex, into, { ...options, output: "mathml" }) };
});
export const commonLanguages = new Lazy(() => unpackPart("code", "hljs"));
export const allLanguages = new Lazy(() => commonLanguages.load());
export const mermaid = new Lazy(() => unpackPart("mermaid", "mermaid"));
