// pdf.js gives up on a range at the first failure, and a daemon that restarts would leave pages blank for good.

import type { PDFDataRangeTransport } from "pdfjs-dist";

export type Pdfjs = typeof import("pdfjs-dist/legacy/build/pdf.mjs");

export const RANGE_BYTES = 256 * 1024;
const RETRY_MS = 1000;

interface Fetched {
  bytes: Uint8Array;
  fileLength: number;
}

/** `end` is exclusive. */
export async function fetchRange(url: string, begin: number, end: number, signal: AbortSignal): Promise<Fetched> {
  const response = await fetch(url, { headers: { range: `bytes=${begin}-${end - 1}` }, cache: "no-store", signal });
  if (response.status !== 206) throw new Error(`the daemon answered with status ${response.status}`);
  const fileLength = Number(response.headers.get("content-range")?.split("/")[1]);
  return { bytes: new Uint8Array(await response.arrayBuffer()), fileLength };
}

/** Keeps trying for each range until `signal` ends it. */
export function rangeTransport(pdfjs: Pdfjs, url: string, first: Fetched, signal: AbortSignal): PDFDataRangeTransport {
  const transport = new pdfjs.PDFDataRangeTransport(first.fileLength, first.bytes);
  transport.requestDataRange = function request(begin, end) {
    fetchRange(url, begin, end, signal).then(
      ({ bytes }) => transport.onDataRange(begin, bytes),
      () => signal.aborted || setTimeout(request, RETRY_MS, begin, end),
    );
  };
  return transport;
}
