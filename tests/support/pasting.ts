import type { Locator } from "playwright-core";

interface Paste {
  /** Bytes that no browser can read as an image. */
  damaged?: boolean;
  /** Presses Enter before the page can have done anything with the image. */
  thenEnter?: boolean;
}

export function pasteImage(field: Locator, how: Paste = {}) {
  return field.evaluate(async (element, { damaged, thenEnter }) => {
    const canvas = new OffscreenCanvas(4096, 100);
    canvas.getContext("2d")!.fillRect(0, 0, 50, 50);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([damaged ? "no" : await canvas.convertToBlob()], "image.png", { type: "image/png" }));
    const options = { bubbles: true, cancelable: true };
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, ...options }));
    if (thenEnter) element.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ...options }));
  }, how);
}
