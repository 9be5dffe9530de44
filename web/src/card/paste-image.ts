import { storeImage } from "../sync/image-store";

const LONG_EDGE = 2048;
/** Above this a picture is probably a photograph, and agents' hosts start to refuse it. */
const LARGEST_PNG_BYTES = 3 * 1024 * 1024;

export function imagesIn(transfer: DataTransfer | null): File[] {
  return [...(transfer?.files ?? [])].filter(({ type }) => type.startsWith("image/"));
}

/** Scales a pasted image down, keeps it in this browser, and returns its asset name. */
export async function keepPastedImage(file: File): Promise<string> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error("That image could not be read. Paste a PNG, JPEG, GIF or WebP image.");
  });
  const scale = Math.min(1, LONG_EDGE / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(
    Math.max(1, Math.round(bitmap.width * scale)),
    Math.max(1, Math.round(bitmap.height * scale)),
  );
  const context = canvas.getContext("2d");
  if (!context) throw new Error("The browser could not scale that image. Paste a smaller one.");
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();

  let image = file.type === "image/jpeg" ? undefined : await canvas.convertToBlob({ type: "image/png" });
  if (!image || image.size > LARGEST_PNG_BYTES) {
    // JPEG has no transparency, and would turn it black.
    context.globalCompositeOperation = "destination-over";
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    image = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.88 });
  }
  const name = `paste-${crypto.randomUUID()}.${image.type === "image/png" ? "png" : "jpg"}`;
  await storeImage(name, image);
  return name;
}
