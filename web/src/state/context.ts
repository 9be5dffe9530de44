// A view asks for each store that it uses. There is no hook for them all.
import { useComputed } from "@preact/signals";
import { createContext, type RefObject } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import type { Card } from "../model/card";
import type { CardPart } from "./focus";
import type { StoreName, Stores } from "./stores";

const context = createContext<Stores<StoreName> | undefined>(undefined);
export const StoresProvider = context.Provider;

function useStore<Name extends StoreName>(name: Name): Stores<StoreName>[Name] {
  const stores = useContext(context);
  if (!stores) throw new Error("This component must be rendered inside a HoleView.");
  return stores[name];
}

export const useAdditions = () => useStore("additions");
export const useBoxes = () => useStore("boxes");
export const useCardCommands = () => useStore("cardCommands");
export const useDisplay = () => useStore("display");
export const useDrafts = () => useStore("drafts");
export const useEdits = () => useStore("edits");
export const useFocus = () => useStore("focus");
export const useLeftOut = () => useStore("leftOut");
export const useLinks = () => useStore("links");
export const useMarks = () => useStore("marks");
export const useModel = () => useStore("model");
export const useNavigation = () => useStore("navigation");
export const useOverlays = () => useStore("overlays");
export const usePanes = () => useStore("panes");
export const usePdfs = () => useStore("pdfs");
export const useSelection = () => useStore("selection");
export const useSender = () => useStore("sender");
export const useTextEdits = () => useStore("textEdits");
export const useViewport = () => useStore("viewport");
export const useWriting = () => useStore("writing");

/** Where the hole's assets are, by name. Outside a hole there are none. */
export function useAssets(): Record<string, string> {
  return useContext(context)?.model.assets.value ?? {};
}

/** Takes the focus when it is asked for, even if that was before the card was on screen, and ahead of the next key. */
export function useFocusRequest(card: Card | undefined, part: CardPart, element: RefObject<HTMLElement | null>): void {
  const focus = useFocus();
  const { mode } = useDisplay();
  const request = useComputed(() => {
    const wanted = focus.request.value;
    return wanted?.card === card && wanted?.part === part && wanted.mode === mode.peek() ? wanted : undefined;
  }).value;
  useLayoutEffect(() => {
    if (!request || request !== focus.request.peek()) return;
    focus.request.value = undefined;
    element.current?.focus({ preventScroll: part === "body" });
  }, [request]);
}
