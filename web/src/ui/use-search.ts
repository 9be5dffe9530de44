import { useEffect, useState } from "preact/hooks";
import type { SearchHit } from "../api/types";

const TYPING_PAUSE_MS = 100;

interface Found {
  query: string;
  hits: SearchHit[];
  problem?: string;
}

/** The latest results, which stay while the next are on their way. A change of `scope` searches again. */
export function useSearch(query: string, search: (query: string) => Promise<SearchHit[]>, scope?: unknown): Found {
  const [found, setFound] = useState<Found>({ query: "", hits: [] });
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const next: Found = { query, hits: [] };
      try {
        if (query.trim()) next.hits = await search(query);
      } catch (error) {
        next.problem = (error as Error).message;
      }
      if (wanted) setFound(next);
    }, TYPING_PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query, scope]);
  return found;
}
