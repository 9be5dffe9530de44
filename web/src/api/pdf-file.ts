// Opens PDFs with pdf.js, which fetches only the ranges that it needs.

import type { PDFDocumentProxy } from "pdfjs-dist";
import { fetchRange, type Pdfjs, RANGE_BYTES, rangeTransport } from "./pdf-ranges";
// The legacy build carries the polyfills that all but the newest browsers need.
import workerUrl from "pdfjs-dist/legacy/build/pdf.worker.min.mjs?url";

export interface PdfFile {
  pdfjs: Pdfjs;
  document: PDFDocumentProxy;
}

interface Opened {
  file: Promise<PdfFile>;
  readers: number;
  closing?: ReturnType<typeof setTimeout>;
  close: () => void;
}

/** A card that pans off screen, or moves to the reader, finds its file still open. */
const KEPT_OPEN_MS = 30_000;

const opened = new Map<string, Opened>();

let prestarted: ReturnType<typeof startReader> | undefined;

/** Both halves of pdf.js load at once. */
function startReader() {
  const port = new Worker(workerUrl, { type: "module" });
  const crashed = new Promise<never>((_, fail) =>
    port.addEventListener("error", () => fail(new Error("the PDF reader could not be started"))),
  );
  return { port, crashed, library: import("pdfjs-dist/legacy/build/pdf.mjs") };
}

/** Loads pdf.js for a file whose address is not known yet. */
export function expectFile(): void {
  prestarted ??= startReader();
}

function open(url: string): Opened {
  const { port, crashed, library } = prestarted ?? startReader();
  prestarted = undefined;
  const fetching = new AbortController();
  const task = Promise.all([library, fetchRange(url, 0, RANGE_BYTES, fetching.signal)]).then(([pdfjs, first]) => {
    const data = `${location.origin}/assets/pdfjs-${pdfjs.version}`;
    const loading = pdfjs.getDocument({
      range: rangeTransport(pdfjs, url, first, fetching.signal),
      worker: pdfjs.PDFWorker.create({ port }),
      rangeChunkSize: RANGE_BYTES,
      disableAutoFetch: true,
      disableStream: true,
      isEvalSupported: false,
      verbosity: pdfjs.VerbosityLevel.ERRORS,
      cMapUrl: `${data}/cmaps/`,
      iccUrl: `${data}/iccs/`,
      standardFontDataUrl: `${data}/standard_fonts/`,
      wasmUrl: `${data}/wasm/`,
    });
    return { pdfjs, loading };
  });
  const entry: Opened = {
    readers: 0,
    file: Promise.race([crashed, task.then(async ({ pdfjs, loading }) => ({ pdfjs, document: await loading.promise }))]),
    close() {
      if (opened.get(url) === entry) opened.delete(url);
      fetching.abort();
      const stop = () => port.terminate();
      void Promise.race([crashed, task.then(({ loading }) => loading.destroy())]).then(stop, stop);
    },
  };
  entry.file.catch(entry.close);
  opened.set(url, entry);
  return entry;
}

/** Call `release` when done with it. After a failure, the next call tries again. */
export function borrowFile(url: string): { file: Promise<PdfFile>; release: () => void } {
  const entry = opened.get(url) ?? open(url);
  clearTimeout(entry.closing);
  entry.readers++;
  return {
    file: entry.file,
    release() {
      if (--entry.readers === 0) entry.closing = setTimeout(entry.close, KEPT_OPEN_MS);
    },
  };
}

/** Gives a file a start on the card that is about to ask for it. */
export function openAhead(url: string): void {
  borrowFile(url).release();
}
