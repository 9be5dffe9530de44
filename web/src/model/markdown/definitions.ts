import type { Section } from "./sections";

/** What one section may define for all the others. */
export interface Definitions {
  /** The line defining each link reference, by label. */
  links: ReadonlyMap<string, string>;
  /** The number of each footnote, by label, in order of first mention. */
  footnotes: ReadonlyMap<string, number>;
}

const DEFINITION = /^ {0,3}\[([^\]\n]{1,200})\]:[ \t]*(?:\n[ \t]+)?\S.*/gm;
const FOOTNOTE_MENTION = /\[\^([^\]\s]{1,200})\](?!:)/g;
const FENCED = /^(`{3,}|~{3,})[^]*?^\1/gm;
const CODE_SPAN = /`[^`\n]+`/g;

export function normaliseLabel(label: string): string {
  return label.trim().replace(/\s+/g, " ").toLowerCase();
}

/** While streaming, a footnote is numbered at once, though its text has yet to arrive. */
export function findDefinitions(sections: readonly Section[], streaming = false): Definitions {
  const links = new Map<string, string>();
  const defined = new Set<string>();
  for (const { source, continues } of sections) {
    if (continues === "code" || !source.includes("]:")) continue;
    for (const [line, written] of source.replace(FENCED, "code").matchAll(DEFINITION)) {
      const label = normaliseLabel(written!);
      if (label.startsWith("^")) defined.add(label.slice(1));
      else if (!links.has(label)) links.set(label, line);
    }
  }

  const footnotes = new Map<string, number>();
  const number = (label: string) => footnotes.set(label, footnotes.get(label) ?? footnotes.size + 1);
  for (const { source } of streaming || defined.size > 0 ? sections : []) {
    if (!source.includes("[^")) continue;
    for (const [, written] of source.replace(FENCED, "code").replace(CODE_SPAN, "code").matchAll(FOOTNOTE_MENTION)) {
      const label = normaliseLabel(written!);
      if (streaming || defined.has(label)) number(label);
    }
  }
  defined.forEach(number);
  return { links, footnotes };
}

/** The definitions of the links that `source` mentions, as markdown. */
export function linkDefinitionsFor(source: string, { links }: Definitions): string {
  if (links.size === 0) return "";
  const labels = Array.from(source.matchAll(/\[([^[\]]{1,200})\]/g), ([, label]) => normaliseLabel(label!));
  return [...new Set(labels)].flatMap((label) => links.get(label) ?? []).join("\n\n");
}
