/** Changes the page's nodes to match fresh ones while keeping all it can, so selection, focus and scrolling survive. */

/** A sealed element is never looked into: it stays while its seal is the same, and is otherwise replaced. */
const seals = new WeakMap<Node, string>();

export function seal<T extends Element>(target: T, value: string): T {
  seals.set(target, value);
  return target;
}

/** Set by the reader or by layout, not by the markdown. */
const LIVE_ATTRIBUTES = new Set(["open", "tabindex", "data-doc-mark"]);

export function morph(old: ChildNode, fresh: ChildNode): void {
  if (old instanceof Text && fresh instanceof Text) morphText(old, fresh.data);
  else if (old instanceof Element && fresh instanceof Element && isSameKind(old, fresh)) {
    morphAttributes(old, fresh);
    if (!seals.has(old)) morphChildren(old, fresh);
  } else old.replaceWith(fresh);
}

function isSameKind(old: Element, fresh: Element): boolean {
  return old.localName === fresh.localName && old.className === fresh.className && seals.get(old) === seals.get(fresh);
}

function morphText(old: Text, text: string): void {
  const { data } = old;
  if (data === text) return;
  const kept = sharedLength(data, text);
  if (kept === data.length) old.appendData(text.slice(kept));
  else old.replaceData(kept, data.length - kept, text.slice(kept));
}

function morphAttributes(old: Element, fresh: Element): void {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && !LIVE_ATTRIBUTES.has(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value && name !== "open") old.setAttribute(name, value);
}

function morphChildren(old: Element, fresh: Element): void {
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  freshes.forEach((child, index) => (olds[index] ? morph(olds[index], child) : old.append(child)));
  for (const child of olds.slice(freshes.length)) child.remove();
}

/** How far two texts agree from their start. */
export function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
