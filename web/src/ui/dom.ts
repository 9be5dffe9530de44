export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children);
  return created;
}

export function button(className: string, ...children: (Node | string)[]): HTMLButtonElement {
  return Object.assign(element("button", className, ...children), { type: "button" });
}

/** How much larger than its layout size an element is drawn, under whatever transforms hold it. */
export function scaleOf(target: HTMLElement): number {
  const drawn = target.getBoundingClientRect().width;
  // offsetWidth is rounded, and the error would grow with the distance down a long document.
  const style = getComputedStyle(target);
  const edges = [style.paddingLeft, style.paddingRight, style.borderLeftWidth, style.borderRightWidth];
  const width = [style.width, ...(style.boxSizing === "border-box" ? [] : edges)].reduce((sum, part) => sum + Number.parseFloat(part), 0);
  return drawn / width || 1;
}

/** The nearest element that scrolls `target` up and down. The canvas is moved by a transform, so is never one. */
export function scrollerOf(target: Element): Element | undefined {
  for (let holder: Element | null = target; holder; holder = holder.parentElement) {
    if (/auto|scroll/.test(getComputedStyle(holder).overflowY) && holder.scrollHeight > holder.clientHeight) return holder;
  }
  const page = document.scrollingElement;
  return page && page.scrollHeight > page.clientHeight && getComputedStyle(document.body).overflowY === "visible" ? page : undefined;
}
