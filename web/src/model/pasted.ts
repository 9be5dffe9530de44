// What pasted text stands for.

const LONGEST_TITLE = 120;

const NAMED = /^(?:https?:\/\/|arxiv:|doi:10\.)\S+$/i;
/** With no path, only the commonest endings count, since `main.rs` and `node.js` are things to ask about. */
const BARE = /^(?:(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?\/\S*|www\.\S+\.\S+|(?:[a-z\d-]+\.)+(?:com|org|edu|gov))$/i;
const LOCAL = /^(?:localhost|\d{1,3}(?:\.\d{1,3}){3})(?::\d+(?:\/\S*)?|\/\S*)$/i;

export function isAddress(text: string): boolean {
  return NAMED.test(text) || BARE.test(text) || LOCAL.test(text);
}

export function withScheme(address: string): string {
  return NAMED.test(address) ? address : `${LOCAL.test(address) ? "http" : "https"}://${address}`;
}

/** Its addresses, if it holds nothing else. */
export function addressesIn(text: string): string[] {
  const words = text.trim().split(/\s+/);
  return words.every(isAddress) ? [...new Set(words.map(withScheme))] : [];
}

export function firstLine(text: string): string {
  const [frontMatter = "", fields = ""] = /^---\r?\n([^]*?)\n---\s*$/m.exec(text.trim().startsWith("---") ? text.trim() : "") ?? [];
  const declared = /^title:[ \t]*["']?(.+?)["']?\s*$/m.exec(fields)?.[1];
  const firstWords = /^(?!\s*(?:```|~~~)).*[\p{L}\p{N}].*/mu.exec(text.trim().slice(frontMatter.length))?.[0];
  const line = (declared ?? firstWords ?? text.trim().split("\n", 1)[0]!).trim().replace(/^#+\s*/, "");
  return line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE).toWellFormed()}…` : line;
}

export function imagesAsMarkdown(names: readonly string[]): string {
  return names.map((name) => `![Pasted image](asset:${name})`).join("\n\n");
}

/** The names of those that were pasted into a text. */
export function pastedImagesIn(markdown = ""): string[] {
  return Array.from(markdown.matchAll(/\(asset:(paste-[\da-f-]{36}\.(?:png|jpg))\)/g), ([, name]) => name!);
}
