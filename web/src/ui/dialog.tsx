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
    return () => element?.close();
  }, []);
  const closeOnBackdrop = ({ target }: Event) => target === dialog.current && onClose();
  return (
    <dialog ref={dialog} class={`dialog ${extra}`} aria-label={label} onCancel={onClose} onClick={closeOnBackdrop}>
      {children}
    </dialog>
  );
}
