import { useEffect, useState } from "preact/hooks";

const TYPING_PAUSE_MS = 100;

interface Found<Hit> {
  query: string;
  hits: Hit[];
  problem?: string;
}

/** The latest results, which stay while the next are on their way. A change of `scope` searches again. */
export function useSearch<Hit>(query: string, search: (query: string) => Promise<Hit[]>, scope?: unknown): Found<Hit> {
  const [found, setFound] = useState<Found<Hit>>({ query: "", hits: [] });
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const next: Found<Hit> = { query, hits: [] };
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
