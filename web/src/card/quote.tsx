import { useLayoutEffect, useRef } from "preact/hooks";
import { showQuote } from "./markdown";

/** The words that a card grew from. */
export function Quote({ text, class: name }: { text: string; class?: string }) {
  const host = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => showQuote(host.current!, text), [text]);
  return <span ref={host} class={name} dir="auto" />;
}
