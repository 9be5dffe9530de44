/** Where a `#fragment` link leads. Nothing in a document has an id, so two views of one card cannot clash. */

import { decode, slug } from "../../model/markdown/addresses";
import type { SectionView } from "./section-view";
import { TextMap } from "./text-map";

const HEADINGS = "h1, h2, h3, h4, h5, h6";
/** The markdown lines that can name a place. */
const NAMING_LINES = /^[ >]*#{1,6} .*|^.+(?=\n {0,3}(?:=+|-+) *$)|<h[1-6].*|\b(?:id|name)=\S+/gim;

/** Mounts the section that holds the target. */
export function findFragment(sections: readonly SectionView[], href: string, mount: (view: SectionView) => void): Element | undefined {
  const name = decode(href.slice(1)).replace(/^user-content-/, "");
  // GitHub numbers the repeats of a heading from 1.
  const [, stem = name, repeat = "0"] = /^(.+)-(\d+)$/.exec(name) ?? [];
  const find = (wanted: string, skip: number) => {
    for (const view of sections.filter(({ section }) => sections.length === 1 || mayName(section.source, wanted))) {
      const count = targetsIn(view.parse(), wanted).length;
      if (skip < count) {
        mount(view);
        return targetsIn(view.element, wanted)[skip];
      }
      skip -= count;
    }
    return undefined;
  };
  if (name === "" || name === "top") return find(name, 0) ?? sections[0]?.element;
  return find(name, 0) ?? (stem === name ? undefined : find(stem, Number(repeat)));
}

function targetsIn(root: ParentNode, name: string): Element[] {
  const isNamed = (target: Element) =>
    target.getAttribute("data-md-name") === name || (target.matches(HEADINGS) && slug(new TextMap(target).prose.text) === name.toLowerCase());
  return [...root.querySelectorAll(`${HEADINGS}, [data-md-name]`)].filter(isNamed);
}

function mayName(source: string, name: string): boolean {
  const footnote = /^fn(?:ref)?:(.+)/.exec(name)?.[1];
  if (footnote) return source.toLowerCase().includes(`[^${footnote}]`);
  const letters = (text: string) => slug(text.replace(/\]\([^)]*\)/g, "")).replace(/[-_]/g, "");
  return source.match(NAMING_LINES)?.some((line) => letters(line).includes(letters(name))) ?? false;
}
