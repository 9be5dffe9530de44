// What pasted text stands for.

const LONGEST_TITLE = 120;

export function isAddress(text: string): boolean {
  return /^(?:https?:\/\/|arxiv:|doi:10\.|(?:arxiv|doi)\.org\/)\S+$/i.test(text);
}

/** Its addresses, if it holds nothing else. */
export function addressesIn(text: string): string[] {
  const words = text.trim().split(/\s+/);
  return words.every(isAddress) ? [...new Set(words)] : [];
}

export function firstLine(text: string): string {
  const line = text.trim().split("\n", 1)[0]!.replace(/^#+\s*/, "");
  return line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE).toWellFormed()}…` : line;
}

export function imagesAsMarkdown(names: readonly string[]): string {
  return names.map((name) => `![Pasted image](asset:${name})`).join("\n\n");
}

/** The names of those that were pasted into a text. */
export function pastedImagesIn(markdown = ""): string[] {
  return Array.from(markdown.matchAll(/\(asset:(paste-[\da-f-]{36}\.(?:png|jpg))\)/g), ([, name]) => name!);
}
