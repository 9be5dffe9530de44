import type { PDFPageProxy } from "pdfjs-dist";

type TextContent = Awaited<ReturnType<PDFPageProxy["getTextContent"]>>;

/** In place of pdf.js's `getTextContent`, which iterates a stream in a way that Safari before 27 cannot. */
export async function readText(page: PDFPageProxy): Promise<TextContent> {
  const content: TextContent = { items: [], styles: {}, lang: null };
  const write = ({ items, styles, lang }: TextContent) => {
    content.items.push(...items);
    Object.assign(content.styles, styles);
    content.lang ??= lang;
  };
  await page.streamTextContent().pipeTo(new WritableStream({ write }));
  return content;
}
