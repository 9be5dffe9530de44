import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { chord, isOnControl, isTyping } from "../../ui/keys";

interface ShortcutProps {
  keys: string;
  label: ComponentChildren;
  class?: string;
  /** Space and Enter press it too. */
  isDefault?: boolean;
  run: () => void;
}

/** A button with its key. */
export function Shortcut({ keys, label, class: extra = "", isDefault, run }: ShortcutProps) {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const isConfirming = isDefault && [" ", "Enter"].includes(chord(event)) && !isOnControl(event);
      if (event.repeat || event.defaultPrevented || isTyping(event) || !(isConfirming || chord(event) === keys)) return;
      event.preventDefault();
      button.current?.click();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [isDefault]);
  return (
    <button ref={button} type="button" class={`button ${extra} ${isDefault ? "primary" : ""}`} aria-keyshortcuts={keys} data-keys={keys} onClick={run}>
      {label}
    </button>
  );
}
