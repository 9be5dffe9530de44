import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useDrafts } from "../state/context";
import { isCharacter } from "../ui/keys";

/**
 * The props of the element around a draft's field and its controls. `onTaken` is called if it leaves the page while
 * the field has the focus.
 */
export function useDraftBox(key: string, field: RefObject<HTMLTextAreaElement | null>, onTaken?: () => void) {
  const { inHand } = useDrafts();
  const putDown = () => {
    if (inHand.peek() === key) inHand.value = undefined;
  };

  useLayoutEffect(() => {
    const element = field.current;
    return () => {
      putDown();
      if (document.activeElement === element) onTaken?.();
    };
  }, []);

  return {
    "data-draft": key,
    onFocusIn: () => (inHand.value = key),
    onFocusOut: putDown,
    // In the list of agents, a letter would pick another one.
    onKeyDown: (event: KeyboardEvent) => isCharacter(event) && event.key !== " " && field.current?.focus(),
  };
}
