import { useEffect, useState } from "preact/hooks";
import { IS_LIVE } from "../model/link";
import { useAssets } from "../state/context";
import { loadImage } from "../sync/image-store";
import { IconButton } from "../ui/icon";

/** A pasted image, from the hole's assets or, until it is uploaded, from this browser. */
export function Thumbnail({ name, onRemove }: { name: string; onRemove?: () => void }) {
  const uploaded = useAssets()[name];
  const [local, setLocal] = useState<string | undefined>(undefined);

  useEffect(() => {
    if (uploaded || !IS_LIVE) return;
    const loading = loadImage(name).then((image) => image && URL.createObjectURL(image));
    void loading.then(setLocal);
    return () => void loading.then((url) => url && URL.revokeObjectURL(url));
  }, [name, uploaded]);

  const source = uploaded ?? local;
  return (
    <span class="thumbnail">
      {source && <img src={source} alt="Pasted into the question" />}
      {onRemove && <IconButton icon="close" label="Remove the image" onClick={onRemove} />}
    </span>
  );
}
