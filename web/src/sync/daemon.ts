import { effect } from "@preact/signals";
import { holePath, request, withQuery } from "../api/client";
import { dropCredential } from "../api/credential";
import { Live } from "../api/live";
import type {
  DocumentAdded,
  Erased,
  Hole,
  HoleMade,
  HolePage,
  HoleQuery,
  Imported,
  NewHole,
  Outline,
  Passage,
  Passages,
  Responder,
  SearchHit,
  SearchHits,
  Status,
  Trash,
  TrashedBranch,
} from "../api/types";
import type { SentFile } from "../model/link";
import { Outbox } from "./outbox";

const SEARCH_LIMIT = 40;
const PASSAGE_LIMIT = 8;

export type Whereabouts = "list" | "trash" | "nowhere";

function sendFile<Made>(path: string, id: string, { file, images }: SentFile): Promise<Made> {
  const form = new FormData();
  form.append("document", file);
  for (const image of images) form.append("image", image.file, image.path);
  return request("POST", withQuery(path, { name: file.name, id }), images.length > 0 ? form : file);
}

/** The tab's side of the daemon, for as long as the tab lives. */
export class Daemon {
  readonly live = new Live();
  readonly outbox = new Outbox();

  constructor() {
    effect(() => {
      if (this.live.connection.value === "open") void this.outbox.flush();
    });
  }

  listHoles(query: HoleQuery): Promise<HolePage> {
    return request("GET", withQuery("/holes", query));
  }

  createHole(hole: NewHole, signal: AbortSignal): Promise<HoleMade> {
    return request("POST", "/holes", hole, { signal });
  }

  upload(sent: SentFile): Promise<HoleMade> {
    return sendFile("/uploads", crypto.randomUUID(), sent);
  }

  addFile(holeId: string, id: string, sent: SentFile): Promise<DocumentAdded> {
    return sendFile(holePath(holeId, "uploads"), id, sent);
  }

  importHoles(file: File): Promise<Imported> {
    return request("POST", withQuery("/imports", { name: file.name }), file);
  }

  outline(holeId: string): Promise<Outline> {
    return request("GET", holePath(holeId));
  }

  renameHole(holeId: string, title: string): Promise<Hole> {
    return request("PATCH", holePath(holeId), { title });
  }

  deleteHole(holeId: string): Promise<Hole> {
    return request("DELETE", holePath(holeId));
  }

  restoreHole(holeId: string): Promise<Hole> {
    return request("POST", holePath(holeId, "restore"));
  }

  /** A hole's own routes answer alike whether it is in the trash or erased. */
  async whereIs(holeId: string): Promise<Whereabouts> {
    const isIn = async (trash: boolean, cursor?: string): Promise<boolean> => {
      const { holes, next_cursor: next } = await this.listHoles({ name: holeId, trash, cursor });
      return holes.some((hole) => hole.hole_id === holeId) || (next !== undefined && isIn(trash, next));
    };
    if (await isIn(false)) return "list";
    if (await isIn(true)) return "trash";
    // It may have been restored between the two.
    return (await isIn(false)) ? "list" : "nowhere";
  }

  async deletedBranches(): Promise<TrashedBranch[]> {
    return (await request<Trash>("GET", "/trash")).branches;
  }

  restoreBranch(holeId: string, cardId: string): Promise<void> {
    return request("POST", holePath(holeId, "nodes", cardId, "restore"));
  }

  eraseHole(holeId: string): Promise<Erased> {
    return request("POST", holePath(holeId, "erase"));
  }

  emptyTrash(): Promise<Erased> {
    return request("POST", "/trash/erase");
  }

  async signOut(): Promise<void> {
    await request("POST", "/sign-out");
    dropCredential();
  }

  status(): Promise<Status> {
    return request("GET", "/status");
  }

  async responders(): Promise<Responder[]> {
    return (await request<{ responders: Responder[] }>("GET", "/responders")).responders;
  }

  async search(query: string, holeId?: string): Promise<SearchHit[]> {
    const path = withQuery("/search", { query, hole_id: holeId, limit: SEARCH_LIMIT });
    return (await request<SearchHits>("GET", path)).hits;
  }

  async findPassages(query: string): Promise<Passage[]> {
    return (await request<Passages>("GET", withQuery("/library/passages", { query, limit: PASSAGE_LIMIT }))).passages;
  }

  /** The passage's document as a hole, whose view is set to land on it. */
  openPassage({ passage_id: id }: Passage, query: string): Promise<Hole> {
    return request("POST", withQuery(`/library/passages/${encodeURIComponent(id)}/hole`, { query }));
  }
}
