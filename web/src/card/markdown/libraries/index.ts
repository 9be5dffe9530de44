/** Every library that is loaded on demand. A snapshot has its own list. Without one, its blocks show their source. */

import { Lazy } from "./lazy";

export const katex = new Lazy(async () => (await import("./katex")).default);
export const commonLanguages = new Lazy(async () => (await import("highlight.js/lib/common")).default);
export const allLanguages = new Lazy(async () => (await import("highlight.js")).default);
export const mermaid = new Lazy(async () => (await import("mermaid")).default);
