import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface DialogProps {
  label: string;
  class: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ label, class: extra, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => {
      if (!element?.open) return;
      element.close();
      // Chromium gives a field its focus back but not its caret, and then drops what is typed.
      const field = document.activeElement;
      if (!(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement)) return;
      field.blur();
      field.focus({ preventScroll: true });
    };
  }, []);
  const closeOnBackdrop = ({ target }: Event) => target === dialog.current && onClose();
  return (
    <dialog ref={dialog} class={`dialog ${extra}`} aria-label={label} onCancel={onClose} onClick={closeOnBackdrop}>
      {children}
    </dialog>
  );
}
