import { holePath, request } from "../api/client";
import { openAhead } from "../api/pdf-file";
import type { Bodies, Outline } from "../api/types";
import { parseCardQuery, parseView } from "../model/view";

/** All that the first frame of a hole needs. */
export interface Opening {
  outline: Outline;
  /** Of the card that it opens on. */
  bodies?: Bodies | undefined;
}

const ahead = new Map<string, Promise<Opening>>();

/** Starts the request that the next `fetchOpening` would make. */
export function fetchAhead(holeId: string): void {
  const opening = fetchOpening(holeId);
  // A failure may be stale by the time that the hole is shown, as after signing in again.
  opening.catch(() => ahead.clear());
  ahead.set(holeId, opening);
}

export async function fetchOpening(holeId: string): Promise<Opening> {
  const started = ahead.get(holeId);
  ahead.clear();
  if (started) return started;

  const outline = await request<Outline>("GET", holePath(holeId));
  const id = parseCardQuery(location.search)?.cardId ?? parseView(outline.view)?.node_id ?? outline.hole.root_id;
  const pdf = outline.nodes.find((node) => node.id === id)?.pdf;
  if (pdf) {
    const url = outline.assets[pdf.asset];
    if (url) openAhead(url);
    return { outline };
  }
  // Without it, the card asks for its own body.
  const bodies = await request<Bodies>("POST", holePath(holeId, "bodies"), { ids: [id] }).catch(() => undefined);
  return { outline, bodies };
}
