import { useRef, useState } from "preact/hooks";
import { keepPastedImage } from "../card/paste-image";
import { Thumbnail } from "../card/thumbnail";
import { forgetImages } from "../sync/image-store";
import { showError } from "../ui/toasts";

const MOST_IMAGES = 8;

/** The images of a draft, which `held` reads and `keep` writes. Each takes a moment to scale and store. */
export function usePastedImages(held: () => string[], keep: (images: string[]) => void) {
  const [pending, setPending] = useState(0);
  /** While any are on their way: whether they all arrive. */
  const arriving = useRef<Promise<boolean> | undefined>(undefined);
  const isSending = useRef(false);

  async function attach(file: File): Promise<void> {
    if (held().length >= MOST_IMAGES) throw new Error(`An ask can carry ${MOST_IMAGES} images. Remove one to add another.`);
    const name = await keepPastedImage(file);
    keep([...held(), name]);
  }

  async function attachAfter(earlier: Promise<boolean> | undefined, file: File): Promise<boolean> {
    setPending((count) => count + 1);
    const isWhole = (await earlier) ?? true;
    try {
      await attach(file);
      return isWhole;
    } catch (error) {
      showError(error);
      return false;
    } finally {
      setPending((count) => count - 1);
    }
  }

  return {
    names: held(),
    pending,
    add(files: readonly File[]): void {
      for (const file of files) {
        const all = attachAfter(arriving.current, file);
        arriving.current = all;
        void all.then(() => arriving.current === all && (arriving.current = undefined));
      }
    },
    remove(name: string): void {
      keep(held().filter((other) => other !== name));
      void forgetImages([name]);
    },
    /** Sends once every image is in the draft, and not at all if one fails. */
    whenReady(send: () => void): void {
      if (!arriving.current) return send();
      if (isSending.current) return;
      isSending.current = true;
      void arriving.current.then((isWhole) => {
        isSending.current = false;
        if (isWhole) send();
      });
    },
  };
}

interface PastedImagesProps {
  images: ReturnType<typeof usePastedImages>;
  /** The button that had the focus has gone. */
  onRemoved: () => void;
}

export function PastedImages({ images: { names, pending, remove }, onRemoved }: PastedImagesProps) {
  if (names.length + pending === 0) return null;
  const removeOne = (name: string) => {
    remove(name);
    onRemoved();
  };
  return (
    <div class="thumbnails">
      {names.map((name) => (
        <Thumbnail key={name} name={name} onRemove={() => removeOne(name)} />
      ))}
      {pending > 0 && <span class="thumbnail-pending" role="img" aria-label="Adding the image" />}
    </div>
  );
}
