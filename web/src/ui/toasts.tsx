import { signal } from "@preact/signals";
import { messageOf } from "./errors";
import { IconButton } from "./icon";
import { Message } from "./message";

const SHOWN_MS = 4000;
const SHOWN_TO_ACT_MS = 10_000;

interface Toast {
  text: string;
  isError?: boolean;
  action?: { label: string; run: () => void };
}

const toast = signal<Toast | undefined>(undefined);
let timer: ReturnType<typeof setTimeout> | undefined;

function show(next: Toast): void {
  toast.value = next;
  clearTimeout(timer);
  timer = setTimeout(hideToast, next.action || next.isError ? SHOWN_TO_ACT_MS : SHOWN_MS);
}

export function hideToast(): void {
  toast.value = undefined;
}

export function showToast(text: string, action?: Toast["action"]): void {
  show({ text, action });
}

export function showError(problem: unknown): void {
  show({ text: messageOf(problem), isError: true });
}

export async function copyText(text: string | Promise<string>, what: string): Promise<void> {
  try {
    // Safari copies only during the click, so text that is still on its way goes in as a promise.
    if (typeof text === "string") await navigator.clipboard.writeText(text);
    else {
      const blob = text.then((words) => new Blob([words], { type: "text/plain" }));
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    }
    showToast(`${what} copied.`);
  } catch {
    const refused = () => "The browser would not copy. Allow this page to use the clipboard, then try again.";
    showError(await Promise.resolve(text).then(refused, (failure: unknown) => failure));
  }
}

export function Toasts() {
  const { text, isError, action } = toast.value ?? {};
  const act = () => {
    hideToast();
    action?.run();
  };
  return (
    <div class="toasts" role="status">
      {text && (
        <div class="toast" data-error={isError}>
          <span>
            <Message text={text} />
          </span>
          {action && (
            <button type="button" class="button" onClick={act}>
              {action.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={hideToast} />
        </div>
      )}
    </div>
  );
}
