import { useEffect, useRef, useState } from "preact/hooks";
import type { Hole, TrashedBranch } from "../../api/types";
import { fold } from "../../model/anchoring/fold";
import { forgetErased } from "../../state/erased";
import type { Daemon } from "../../sync/daemon";

const PAGE_SIZE = 50;
/** Agents at work change the list many times a second. */
const REFRESH_PAUSE_MS = 100;
/** Any change to the list may be an erasure, which is looked into once the list is quiet. */
const QUIET_MS = 1000;

interface Listing {
  holes: Hole[];
  hasMore: boolean;
  /** Only in the trash. */
  branches: TrashedBranch[];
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
): Promise<Pick<Listing, "holes" | "hasMore">> {
  const { holes, next_cursor: next } = await daemon.listHoles({
    query,
    trash: trash || undefined,
    limit: PAGE_SIZE,
    cursor,
  });
  if (!next || pages === 1) return { holes, hasMore: next !== undefined };
  const rest = await fetchPages(daemon, query, trash, pages - 1, next);
  return { ...rest, holes: [...holes, ...rest.holes] };
}

async function fetchBranches(daemon: Daemon, query: string): Promise<TrashedBranch[]> {
  const words = query.split(/\s+/).map((word) => fold(word).text);
  return (await daemon.deletedBranches()).filter((branch) => {
    const titles = fold(branch.title + branch.hole_title).text;
    return words.every((word) => titles.includes(word));
  });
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
    Promise.all([fetchPages(daemon, query, trash, pages), trash ? fetchBranches(daemon, query) : []]).then(
      ([page, branches]) => settle({ ...page, branches, trash, query }),
      (failure) => settle(undefined, failure),
    );
  }, [query, trash, pages, changes]);

  useEffect(() => {
    const timer = setTimeout(() => void forgetErased(daemon), QUIET_MS);
    return () => clearTimeout(timer);
  }, [changes]);

  return { listing, problem, changes, showMore: () => setPages(pages + 1) };
}
