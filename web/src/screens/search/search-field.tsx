import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../ui/icon";
import { chord, isTyping } from "../../ui/keys";

/** The query is kept with the page's place in the history, so that Back returns to its results. */
export function useQuery(): [string, (query: string) => void] {
  const [query, setQuery] = useState(String(history.state?.query ?? ""));
  useEffect(() => {
    // Safari refuses more than a few changes of the history a second.
    const keep = () => history.replaceState({ query }, "");
    addEventListener("click", keep, { capture: true });
    return () => removeEventListener("click", keep, { capture: true });
  }, [query]);
  return [query, setQuery];
}

export function SearchField({ query, onInput }: { query: string; onInput: (query: string) => void }) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (chord(event) !== "Mod+k" && (event.key !== "/" || isTyping(event))) return;
      event.preventDefault();
      field.current?.focus();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return (
    <label class="home-search">
      <Icon name="search" />
      <input ref={field} type="search" aria-label="Search" placeholder="Search" dir="auto" value={query} onInput={({ currentTarget }) => onInput(currentTarget.value)} />
    </label>
  );
}
