import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SearchHit } from "../api/types";
import { search } from "../hole/search";
import { Dialog } from "../ui/dialog";
import { HitSummary } from "../ui/hit-summary";
import { Icon } from "../ui/icon";
import { isComposing, stepInList } from "../ui/keys";
import { Message } from "../ui/notice";
import { Segments } from "../ui/segments";
import { useSearch } from "../ui/use-search";
import { useWorkspace } from "./context";
import { wordsOf } from "./view";

export function SearchDialog({ onOtherHole }: { onOtherHole: ((hit: SearchHit) => void) | undefined }) {
  const workspace = useWorkspace();
  const { model, dialog } = workspace;
  const [query, setQuery] = useState("");
  const [everywhere, setEverywhere] = useState(false);
  const [index, setIndex] = useState(0);
  const found = useSearch(query, (words) => search(model, words, everywhere), everywhere);
  const { hits } = found;
  const field = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => setIndex(0), [hits]);
  useLayoutEffect(() => void document.getElementById(`hit-${index}`)?.scrollIntoView({ block: "nearest" }), [index]);

  const open = (hit: SearchHit) => {
    const card = hit.hole_id === model.id ? model.card(hit.node_id) : undefined;
    // The rest of the page cannot take the focus until the dialog is shut.
    field.current?.closest("dialog")?.close();
    if (card) workspace.visit(card, { landOn: wordsOf(hit) });
    else onOtherHole?.(hit);
    dialog.value = undefined;
  };

  const searchIn = (all: boolean) => {
    setEverywhere(all);
    field.current?.focus();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    const next = event.key.startsWith("Arrow") ? stepInList(event.key, index, hits.length) : undefined;
    const hit = hits[index];
    if (next !== undefined) setIndex(next);
    else if (event.key === "Enter" && hit && found.query === query) open(hit);
    else return;
    event.preventDefault();
  };

  const advice = !found.query.trim()
    ? "Search titles, questions, answers and notes."
    : `Nothing ${everywhere ? "in any hole" : "in this hole"} matches.`;
  return (
    <Dialog label="Search" class="search" onClose={() => (dialog.value = undefined)}>
      <div class="search-field">
        <Icon name="search" />
        <input
          ref={field}
          role="combobox"
          aria-label="Search"
          aria-expanded={hits.length > 0}
          aria-controls="hits"
          aria-activedescendant={hits.length > 0 ? `hit-${index}` : undefined}
          placeholder="Search"
          dir="auto"
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {onOtherHole && (
          <Segments label="Where to search" names={["This hole", "All holes"]} value={everywhere} onChange={searchIn} />
        )}
      </div>
      <div id="hits" class="hits" role="listbox" aria-label="Matches" hidden={hits.length === 0}>
        {hits.map((hit, at) => (
          <div
            key={at}
            id={`hit-${at}`}
            class="hit"
            role="option"
            aria-selected={at === index}
            onPointerMove={() => setIndex(at)}
            onClick={() => open(hit)}
          >
            <HitSummary hit={hit} namesHole={hit.hole_id !== model.id} />
          </div>
        ))}
      </div>
      {hits.length === 0 && (
        <p class="search-advice" role="status">
          <Message text={found.problem ?? advice} />
        </p>
      )}
    </Dialog>
  );
}
