import { useEffect, useRef, useState } from "preact/hooks";
import type { Daemon } from "../api/daemon";
import type { Hole } from "../api/types";

const PAGE_SIZE = 50;
/** Agents at work change the list many times a second. */
const REFRESH_PAUSE_MS = 100;

interface Listing {
  holes: Hole[];
  hasMore: boolean;
  /** What it is a list of, which lags behind what has been asked for. */
  trash: boolean;
  query: string;
}

async function fetchPages(
  daemon: Daemon,
  query: string,
  trash: boolean,
  pages: number,
  cursor?: string,
): Promise<Listing> {
  const { holes, next_cursor: next } = await daemon.listHoles({
    query,
    trash: trash || undefined,
    limit: PAGE_SIZE,
    cursor,
  });
  if (!next || pages === 1) return { holes, hasMore: next !== undefined, trash, query };
  const rest = await fetchPages(daemon, query, trash, pages - 1, next);
  return { ...rest, holes: [...holes, ...rest.holes] };
}

/** The list of holes, kept current. */
export function useHoles(daemon: Daemon, query: string, trash: boolean) {
  const [listing, setListing] = useState<Listing | undefined>(undefined);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const [pages, setPages] = useState(1);
  const [changes, setChanges] = useState(0);
  const latest = useRef(0);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const unwatch = daemon.live.watch(null, () => {
      timer ??= setTimeout(() => {
        timer = undefined;
        setChanges((count) => count + 1);
      }, REFRESH_PAUSE_MS);
    });
    return () => {
      unwatch();
      clearTimeout(timer);
    };
  }, []);

  useEffect(() => {
    const turn = ++latest.current;
    const settle = (next: Listing | undefined, failure?: Error) => {
      if (turn !== latest.current) return;
      if (next) setListing(next);
      setProblem(failure?.message);
    };
    fetchPages(daemon, query, trash, pages).then(settle, (failure) => settle(undefined, failure));
  }, [query, trash, pages, changes]);

  return { listing, problem, showMore: () => setPages(pages + 1) };
}
