import { useState } from "preact/hooks";
import { holeHref, navigate } from "../../state/address";
import type { Daemon } from "../../sync/daemon";
import { Message } from "../../ui/message";
import { plural } from "../../ui/plural";
import { showError } from "../../ui/toasts";
import { type Brought, withTheirImages } from "../files/companions";
import { type Opened, openFile } from "../files/open-files";
import { DropZone, FilePicker } from "../files/taking";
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
    for (const sent of files) {
      setOpening(sent.file.name);
      // oxlint-disable-next-line no-await-in-loop -- each may be large
      const opened = await openFile(daemon, sent);
      const [hole] = opened.holes;
      if (hole && files.length === 1 && opened.warnings.length === 0 && isWaiting()) return navigate(holeHref(hole.hole_id));
      setReport((earlier) => [...earlier, opened]);
    }
    setOpening(undefined);
  }

  /** Moves the other documents into the first one's hole. A hole that has grown meanwhile is left as well. */
  async function gather(): Promise<void> {
    const isWaiting = startWait();
    const [first, ...rest] = report.filter(({ document }) => document);
    const holeId = first!.holes[0]!.hole_id;
    try {
      /* oxlint-disable no-await-in-loop -- each may be large */
      for (const opened of rest) {
        const alone = opened.holes[0]!.hole_id;
        setOpening(opened.name);
        await daemon.addFile(holeId, `${alone}-moved`, opened.document!);
        if ((await daemon.outline(alone)).nodes.length === 1) await daemon.deleteHole(alone);
        setReport((all) => all.filter((each) => each !== opened));
      }
      /* oxlint-enable no-await-in-loop */
      if (isWaiting()) navigate(holeHref(holeId));
    } catch (error) {
      showError(error);
    }
    setOpening(undefined);
  }

  return { report, opening, gather: () => void gather(), open: (brought: readonly Brought[]) => void open(brought) };
}

type Files = ReturnType<typeof useFiles>;

/** The button that picks files. The whole page takes those that are dropped or pasted. */
export function OpenFiles({ open }: Pick<Files, "open">) {
  return (
    <>
      <FilePicker label="Open a file" onFiles={open} />
      <DropZone title="Drop to open" onFiles={open}>
        A PDF, a document with its images, a web page, code, or an exported hole
      </DropZone>
    </>
  );
}

export function FileReport({ report, opening, gather }: Files) {
  const documents = report.filter(({ document }) => document).length;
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
      {!opening && documents > 1 && (
        <li>
          <button type="button" class="button" onClick={gather}>
            Put these {documents} in one hole
          </button>
        </li>
      )}
    </ul>
  );
}
