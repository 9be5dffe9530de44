import { useComputed } from "@preact/signals";
import { createContext, type RefObject } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import type { Card } from "../model/card";
import type { CardPart, Workspace } from "./workspace";

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export function useWorkspace(): Workspace {
  const workspace = useContext(WorkspaceContext);
  if (!workspace) throw new Error("This component must be rendered inside a HoleView.");
  return workspace;
}

/** Takes the focus when it is asked for, even if that was before the card was on screen, and ahead of the next key. */
export function useFocusRequest(card: Card | undefined, part: CardPart, element: RefObject<HTMLElement | null>): void {
  const { focusRequest, mode } = useWorkspace();
  const request = useComputed(() => {
    const wanted = focusRequest.value;
    return wanted?.card === card && wanted?.part === part && wanted.mode === mode.peek() ? wanted : undefined;
  }).value;
  useLayoutEffect(() => {
    if (!request || request !== focusRequest.peek()) return;
    focusRequest.value = undefined;
    element.current?.focus({ preventScroll: part === "body" });
  }, [request]);
}
