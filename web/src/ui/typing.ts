// What the person was last doing with the keys, so that text which misses its box is not taken for commands.
import { isTyping } from "./keys";

/** An Enter that comes this soon after a send is the same one again. */
const RUNS_ON_MS = 1000;

/** The field that they are in, until they leave it of their own accord. */
let field: Element | undefined;
/** When they sent some text, until they next point at something or give a command. */
let sentAt: number | undefined;

export function noticeSent(): void {
  field = undefined;
  sentAt = performance.now();
}

export function noticeMovedOn(): void {
  field = undefined;
  sentAt = undefined;
}

export function hasJustSent(): boolean {
  return sentAt !== undefined;
}

export function mayRunOn({ timeStamp }: KeyboardEvent): boolean {
  return sentAt !== undefined && timeStamp - sentAt < RUNS_ON_MS;
}

export function hasLostField(): boolean {
  return field?.isConnected === false;
}

/** Calls `onEnter` as any field takes the focus or some text. */
export function watchTyping(onEnter: () => void, signal: AbortSignal): void {
  const enter = (event: Event) => {
    field = isTyping(event) ? (event.target as Element) : undefined;
    if (field) onEnter();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape" || event.key === "Tab") noticeMovedOn();
    else if (event.key === "Enter" && isTyping(event)) field = undefined;
  };
  const options = { capture: true, signal };
  addEventListener("focusin", enter, options);
  addEventListener("input", enter, options);
  addEventListener("keydown", onKeyDown, options);
  addEventListener("pointerdown", noticeMovedOn, options);
  addEventListener("popstate", noticeMovedOn, options);
  signal.addEventListener("abort", noticeMovedOn);
}
