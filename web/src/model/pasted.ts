// What pasted text stands for.

const LONGEST_TITLE = 120;

export function isAddress(text: string): boolean {
  return /^https?:\/\/\S+$/i.test(text);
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
