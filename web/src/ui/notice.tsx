import type { ComponentChildren } from "preact";
import { IconButton, Logo } from "./icon";
import { copyText } from "./toasts";

/** A whole page that has only one thing to say. */
export function Notice({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <main class="notice">
      <Logo />
      <h1>{title}</h1>
      {children}
    </main>
  );
}

/** Words to paste somewhere else. */
export function Copyable({ text, what }: { text: string; what: string }) {
  return (
    <div class="copyable">
      <code>{text}</code>
      <IconButton icon="copy" label={`Copy the ${what.toLowerCase()}`} onClick={() => void copyText(text, what)} />
    </div>
  );
}
