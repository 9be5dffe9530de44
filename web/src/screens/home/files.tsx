import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { holeHref, navigate } from "../../state/address";
import type { Daemon } from "../../sync/daemon";
import { Icon } from "../../ui/icon";
import { Message } from "../../ui/message";
import { plural } from "../../ui/plural";
import { type Brought, broughtBy, withTheirImages } from "./companions";
import { type Opened, openFile } from "./open-files";
import { useWait } from "./use-wait";

/** Opens files one after another. A single one that needs no comment is gone to at once, unless the person has moved on. */
export function useFiles(daemon: Daemon) {
  const [report, setReport] = useState<Opened[]>([]);
  const [opening, setOpening] = useState<string | undefined>(undefined);
  const startWait = useWait();

  async function open(brought: readonly Brought[]): Promise<void> {
    const isWaiting = startWait();
    setReport([]);
    const files = await withTheirImages(brought);
    for (const { file, images } of files) {
      setOpening(file.name);
      // oxlint-disable-next-line no-await-in-loop -- each may be large
      const opened = await openFile(daemon, file, images);
      const [hole] = opened.holes;
      if (hole && files.length === 1 && opened.warnings.length === 0 && isWaiting()) return navigate(holeHref(hole.hole_id));
      setReport((earlier) => [...earlier, opened]);
    }
    setOpening(undefined);
  }

  return { report, opening, open: (brought: readonly Brought[]) => void open(brought) };
}

type Files = ReturnType<typeof useFiles>;

const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes("Files");

/** The button that picks files. The whole page takes those that are dropped or pasted. */
export function FilePicker({ open }: Pick<Files, "open">) {
  const input = useRef<HTMLInputElement>(null);
  // Entering a child comes before leaving its parent, so the crossings are counted.
  const [depth, setDepth] = useState(0);

  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const take = (event: Event, from: DataTransfer | null) => {
      setDepth(0);
      if (!from?.files.length || event.defaultPrevented) return;
      event.preventDefault();
      open(broughtBy(from));
    };
    addEventListener("dragenter", (event) => hasFiles(event) && setDepth((count) => count + 1), options);
    addEventListener("dragleave", (event) => hasFiles(event) && setDepth((count) => Math.max(0, count - 1)), options);
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), options);
    addEventListener("drop", (event) => take(event, event.dataTransfer), options);
    // Office programs copy a picture of the text along with it.
    addEventListener("paste", (event) => event.clipboardData?.getData("text/plain") || take(event, event.clipboardData), options);
    return () => listening.abort();
  }, []);

  const onPicked = (picker: HTMLInputElement) => {
    open([...(picker.files ?? [])].map((file) => ({ file })));
    picker.value = "";
  };

  return (
    <>
      <button type="button" class="button" onClick={() => input.current?.click()}>
        <Icon name="file" />
        Open a file
      </button>
      <input ref={input} type="file" multiple hidden onChange={({ currentTarget }) => onPicked(currentTarget)} />
      {depth > 0 && (
        <div class="drop-cover">
          <strong>Drop to open</strong>
          A PDF, a document with its images, a web page, code, or an exported hole
        </div>
      )}
    </>
  );
}

export function FileReport({ report, opening }: Files) {
  if (report.length === 0 && !opening) return null;
  return (
    <ul class="file-report" aria-label="Files opened">
      {report.map(({ holes, warnings, error }, index) => (
        <li key={index}>
          <span class="dot" data-tone={error ? "danger" : warnings.length > 0 ? "warn" : "live"} />
          <div>
            {holes.map(({ hole_id: id, title, existing, restored }) => (
              <p key={id}>
                <a class="link" dir="auto" href={holeHref(id)}>
                  {title}
                </a>
                {restored ? ` has ${plural(restored, "card")} back from the trash.` : existing ? " was here already." : " is ready."}
              </p>
            ))}
            {(error ? [error] : warnings).map((text) => (
              <p key={text} role={error ? "alert" : "status"}>
                <Message text={text} />
              </p>
            ))}
          </div>
        </li>
      ))}
      {opening && (
        <li>
          <span class="dot" data-tone="busy" />
          <p role="status">
            Opening <bdi>{opening}</bdi>…
          </p>
        </li>
      )}
    </ul>
  );
}
