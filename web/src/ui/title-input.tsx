import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "./keys";

const LONGEST_TITLE = 2000;

interface TitleInputProps {
  title: string;
  onRename: (title: string) => void;
  onEnd: () => void;
}

/** Renames in place. Enter or leaving keeps the new title, and Escape the old one. */
export function TitleInput({ title, onRename, onEnd }: TitleInputProps) {
  const input = useRef<HTMLInputElement>(null);
  const ended = useRef(false);
  const opener = useRef(document.activeElement as HTMLElement | null);

  useLayoutEffect(() => {
    input.current?.focus({ preventScroll: true });
    input.current?.select();
  }, []);

  const end = (keep: boolean) => {
    if (ended.current) return;
    ended.current = true;
    const typed = input.current?.value.trim();
    if (keep && typed && typed !== title) onRename(typed);
    onEnd();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    end(event.key === "Enter");
    opener.current?.focus({ preventScroll: true });
  };

  return (
    <input
      ref={input}
      class="title-input"
      aria-label="Title"
      dir="auto"
      maxLength={LONGEST_TITLE}
      defaultValue={title}
      onKeyDown={onKeyDown}
      onBlur={() => end(true)}
    />
  );
}
