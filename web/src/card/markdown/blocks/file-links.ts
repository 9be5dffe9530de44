import { asFragment } from "../../../model/markdown/links";
import { element } from "../../../ui/dom";

/** A relative path that has a folder or an extension, then a line. The daemon decides whether the folder has it. */
const PLACE = /(?<![\w./:-])((?:[\w.@+-]+\/)*[\w@+-][\w.@+-]*\.[A-Za-z]\w*|(?:[\w.@+-]+\/)+[\w.@+-]+):(\d{1,7})(?:[-–:]\d+)?(?!\w)/g;

/** Makes a link of each `src/main.rs:12` in prose or in a span of code. */
export function linkFiles(root: DocumentFragment): void {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) if (!walker.currentNode.parentElement?.closest("a, pre, [data-md-block]")) texts.push(walker.currentNode as Text);
  for (const text of texts) {
    for (const { index, 0: written, 1: file, 2: line } of [...text.data.matchAll(PLACE)].toReversed()) {
      const place = text.splitText(index);
      place.splitText(written.length);
      place.replaceWith(Object.assign(element("a", "", written), { href: asFragment({ file, line: Number(line) }) }));
    }
  }
}
