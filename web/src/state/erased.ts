// What this browser stores for a hole goes when the hole is erased, whoever erases it.

import type { Daemon } from "../sync/daemon";
import { forgetImages } from "../sync/image-store";
import { readAllStored, readStored, writeStored } from "../ui/storage";
import { dropDrafts, holesWithDrafts } from "./drafts";

const VIEWS = "rabbithole.view.";
const FOLDERS = "rabbithole.folders";

/** The daemons of several state folders may take turns at one address. Each is known by its socket. */
interface Folders {
  last: string;
  /** The holes that were stored under another, by id. */
  others: Record<string, string>;
}

function holesWithData({ outbox }: Daemon): string[] {
  const viewed = readAllStored(VIEWS, "sessionStorage").keys();
  return [...new Set([...holesWithDrafts(), ...viewed, ...outbox.held.peek().map(({ holeId }) => holeId)])];
}

export async function forgetHole({ outbox }: Daemon, holeId: string): Promise<void> {
  const drafts = dropDrafts(holeId);
  writeStored(VIEWS + holeId, undefined, "sessionStorage");
  const writes = await outbox.discardAll(holeId);
  const attached = writes.flatMap((write) => (write.type === "ask" ? (write.body.attachments ?? []) : []));
  await forgetImages([...attached, ...drafts.flatMap(({ images }) => images)]);
}

/** Forgets the holes that this daemon has had and has no more. If it cannot be asked, they wait for the next time. */
export async function forgetErased(daemon: Daemon): Promise<void> {
  try {
    const { socket } = await daemon.status();
    const { last, others } = readStored<Folders>(FOLDERS) ?? { last: socket, others: {} };
    const ids = holesWithData(daemon);
    const whereabouts = await Promise.all(ids.map((id) => daemon.whereIs(id)));
    const absent = ids.filter((_, index) => whereabouts[index] === "nowhere").map((id) => [id, others[id] ?? last] as const);
    writeStored(FOLDERS, { last: socket, others: Object.fromEntries(absent.filter(([, folder]) => folder !== socket)) });
    await Promise.all(absent.filter(([, folder]) => folder === socket).map(([id]) => forgetHole(daemon, id)));
  } catch {
    // The page says elsewhere that the daemon is away.
  }
}
