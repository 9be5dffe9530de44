import { effect } from "@preact/signals";
import { holePath, request, withQuery } from "./client";
import { Live } from "./live";
import { Outbox } from "./outbox";
import type { Hole, HolePage, HoleQuery, NewHole, SearchHit, SearchHits } from "./types";

const SEARCH_LIMIT = 40;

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

  createHole(hole: NewHole): Promise<Hole> {
    return request("POST", "/holes", hole);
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

  async search(query: string, holeId?: string): Promise<SearchHit[]> {
    const path = withQuery("/search", { query, hole_id: holeId, limit: SEARCH_LIMIT });
    return (await request<SearchHits>("GET", path)).hits;
  }
}
