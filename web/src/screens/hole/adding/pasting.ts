import { isTyping } from "../../../ui/keys";

/** Reports text that is pasted outside any field, and links that are dropped there. Returns a function that stops it. */
export function watchPastedText(onText: (text: string) => void): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  // On Linux, letting go of the middle button pastes, and that button also pans the canvas.
  let isMiddleClick = false;
  let isDraggingWithin = false;

  const isForPage = (event: Event) =>
    !event.defaultPrevented && !isTyping(event) && !document.querySelector("dialog[open], .floating");
  const bringsLink = (event: DragEvent) =>
    !isDraggingWithin && event.dataTransfer?.types.includes("text/uri-list") && !event.dataTransfer.types.includes("Files");
  const take = (event: Event, text: string | undefined) => {
    if (!text || !isForPage(event)) return;
    event.preventDefault();
    onText(text);
  };

  addEventListener("pointerup", ({ button }) => (isMiddleClick = button === 1), options);
  addEventListener("keydown", () => (isMiddleClick = false), options);
  addEventListener("paste", (event) => isMiddleClick || take(event, event.clipboardData?.getData("text/plain")), options);
  addEventListener("dragstart", (event) => (isDraggingWithin = !event.defaultPrevented), options);
  addEventListener("dragend", () => (isDraggingWithin = false), options);
  addEventListener("dragover", (event) => bringsLink(event) && isForPage(event) && event.preventDefault(), options);
  addEventListener("drop", (event) => bringsLink(event) && take(event, event.dataTransfer!.getData("URL")), options);
  return () => listening.abort();
}
