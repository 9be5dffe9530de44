// The build gives markdown-it this in place of the `entities` package, whose 15 KB table the browser has already.

const scratch = document.createElement("template");

/** markdown-it passes one reference at a time, such as `&copy;`. */
export function decodeHTMLStrict(reference: string): string {
  if (!/^&[a-z\d]+;$/i.test(reference)) return reference;
  // In an attribute, `&notit;` is left alone rather than read as `&not` and `it;`.
  scratch.innerHTML = `<i title="${reference}">`;
  return scratch.content.firstElementChild!.getAttribute("title")!;
}
