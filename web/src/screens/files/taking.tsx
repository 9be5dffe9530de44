// The ways in which a page is handed files.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../ui/icon";
import { type Brought, broughtBy } from "./companions";

type OnFiles = (brought: readonly Brought[]) => void;

const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes("Files");

export function FilePicker({ label, folder, onFiles }: { label: string; folder?: boolean; onFiles: OnFiles }) {
  const input = useRef<HTMLInputElement>(null);
  const onPicked = (picker: HTMLInputElement) => {
    onFiles([...(picker.files ?? [])].map((file) => ({ file })));
    picker.value = "";
  };
  return (
    <>
      <button type="button" class="button file-picker" onClick={() => input.current?.click()}>
        <Icon name={folder ? "folder" : "file"} />
        {label}
      </button>
      <input ref={input} type="file" multiple hidden {...(folder && { webkitdirectory: true })} onChange={({ currentTarget }) => onPicked(currentTarget)} />
    </>
  );
}

interface DropZoneProps {
  title: string;
  onFiles: OnFiles;
  children: ComponentChildren;
}

/** Takes the files that are dropped or pasted anywhere on the page, unless a field has taken them. */
export function DropZone({ title, onFiles, children }: DropZoneProps) {
  // Entering a child comes before leaving its parent, so the crossings are counted.
  const [depth, setDepth] = useState(0);
  const [isOverField, setOverField] = useState(false);

  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    // A picture that is dragged within the page counts as a file too.
    let isFromPage = false;
    const take = (event: Event, from: DataTransfer | null) => {
      setDepth(0);
      if (!from?.files.length || event.defaultPrevented) return;
      event.preventDefault();
      if (!isFromPage) onFiles(broughtBy(from));
    };
    const hover = (event: DragEvent) => {
      setOverField(event.defaultPrevented && [...event.dataTransfer!.items].every(({ type }) => type.startsWith("image/")));
      event.preventDefault();
    };
    addEventListener("dragstart", (event) => (isFromPage = !event.defaultPrevented), options);
    addEventListener("dragend", () => (isFromPage = false), options);
    addEventListener("dragenter", (event) => hasFiles(event) && !isFromPage && setDepth((count) => count + 1), options);
    addEventListener("dragleave", (event) => hasFiles(event) && setDepth((count) => Math.max(0, count - 1)), options);
    addEventListener("dragover", (event) => hasFiles(event) && hover(event), options);
    addEventListener("drop", (event) => take(event, event.dataTransfer), options);
    // Office programs copy a picture of the text along with it.
    addEventListener("paste", (event) => event.clipboardData?.getData("text/plain") || take(event, event.clipboardData), options);
    return () => listening.abort();
  }, []);

  if (depth === 0 || isOverField) return null;
  return (
    <div class="drop-cover">
      <strong>{title}</strong>
      {children}
    </div>
  );
}
