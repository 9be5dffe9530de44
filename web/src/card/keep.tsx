import { useState } from "preact/hooks";
import type { Card } from "../model/card";
import { useModel } from "../state/context";
import { Icon, IconButton } from "../ui/icon";
import { showError, showToast } from "../ui/toasts";

/** Puts a document in the library, or says that it is there. */
export function Keep({ card }: { card: Card }) {
  const { link } = useModel();
  const [isKeeping, setKeeping] = useState(false);
  const { document } = card.node;
  if (!document || card.isProvisional) return null;
  if (document.in_library) {
    return (
      <span class="kept" title="Searches of the library find this document">
        <Icon name="keep" />
        In the library
      </span>
    );
  }
  const keep = () => {
    setKeeping(true);
    void link
      .keep(card.id)
      .then(() => showToast("Kept in the library."), showError)
      .finally(() => setKeeping(false));
  };
  return <IconButton icon="keep" label="Keep in the library" disabled={isKeeping} onClick={keep} />;
}
