import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Passage, SearchHit } from "../../api/types";
import { IS_LIVE } from "../../model/link";
import { furtherHits } from "../../model/search";
import { wordsOf } from "../../model/view";
import { useAdditions, useModel, useNavigation, useOverlays, useSelection } from "../../state/context";
import { Dialog } from "../../ui/dialog";
import { Icon } from "../../ui/icon";
import { isComposing, stepInList } from "../../ui/keys";
import { Message } from "../../ui/message";
import { Segments } from "../../ui/segments";
import { showError } from "../../ui/toasts";
import { HitSummary } from "../search/hit-summary";
import { PassageSummary } from "../search/passage-summary";
import { useSearch } from "../../ui/use-search";

/** The other holes and the library. */
export interface Elsewhere {
  openHit(hit: SearchHit): void;
  findPassages(query: string): Promise<Passage[]>;
  /** Goes to the passage's hole. If that is this one, resolves to its new view instead. */
  openPassage(passage: Passage, query: string): Promise<unknown>;
}

export function SearchDialog({ elsewhere }: { elsewhere: Elsewhere | undefined }) {
  const model = useModel();
  const selection = useSelection();
  const { dialog } = useOverlays();
  const navigation = useNavigation();
  const additions = useAdditions();
  const [query, setQuery] = useState("");
  const [everywhere, setEverywhere] = useState(false);
  const [index, setIndex] = useState(0);
  const find = async (words: string) => {
    const [best, current] = [await model.link.search(words, everywhere), selection.current.peek()];
    return current && !everywhere ? [...best, ...furtherHits(model, current, words, best)] : best;
  };
  const found = useSearch(query, find, everywhere);
  // Searched apart, and listed last, so that the library never delays or moves the holes' hits.
  const shelved = useSearch(query, async (words) => (everywhere && elsewhere?.findPassages(words)) || [], everywhere);
  const [{ hits }, { hits: passages }] = [found, shelved];
  const count = hits.length + passages.length;
  const field = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => setIndex(0), [hits]);
  useLayoutEffect(() => void document.getElementById(`hit-${index}`)?.scrollIntoView({ block: "nearest" }), [index]);

  const open = (at: number) => {
    const [hit, passage] = [hits[at], passages[at - hits.length]];
    const card = hit?.hole_id === model.id ? model.card(hit.node_id) : undefined;
    const isOnShelf = hit?.hole_id === model.id && !card;
    // The rest of the page cannot take the focus until the dialog is shut.
    field.current?.closest("dialog")?.close();
    if (hit && card) navigation.visit(card, { landOn: wordsOf(hit) });
    else if (isOnShelf) void model.reach(hit.node_id).then((file) => file && navigation.visit(file, { landOn: wordsOf(hit) }));
    else if (hit) elsewhere?.openHit(hit);
    else if (passage) elsewhere?.openPassage(passage, shelved.query).then((view) => navigation.reveal(view), showError);
    dialog.value = undefined;
  };

  const addHere = (passage: Passage) => {
    field.current?.closest("dialog")?.close();
    dialog.value = undefined;
    additions.download(passage.title ?? passage.source, { passage_id: passage.passage_id }, passage);
  };

  // Enter may come before the hits do.
  const entered = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    if (entered.current === found.query && hits.length > 0) open(0);
  }, [found.query, hits]);

  const option = (at: number, summary: ComponentChildren) => (
    <div
      key={at}
      id={`hit-${at}`}
      class="hit"
      role="option"
      aria-selected={at === index}
      onPointerMove={() => setIndex(at)}
      onClick={(event) => event.defaultPrevented || open(at)}
    >
      {summary}
    </div>
  );

  const searchIn = (all: boolean) => {
    setEverywhere(all);
    field.current?.focus();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    const next = event.key.startsWith("Arrow") ? stepInList(event.key, index, count) : undefined;
    const isFresh = (index < hits.length ? found : shelved).query === query;
    const passage = passages[index - hits.length];
    if (next !== undefined) setIndex(next);
    else if (event.key === "Enter" && event.shiftKey && passage && isFresh) addHere(passage);
    else if (event.key === "Enter" && index < count && isFresh) open(index);
    else if (event.key === "Enter") entered.current = query;
    else return;
    event.preventDefault();
  };

  const advice = !found.query.trim()
    ? "Search titles, questions, answers and notes."
    : `Nothing ${everywhere ? "in any hole or the library" : "in this hole"} matches.`;
  return (
    <Dialog label="Search" class="search" onClose={() => (dialog.value = undefined)}>
      <div class="search-field">
        <Icon name="search" />
        <input
          ref={field}
          role="combobox"
          aria-label="Search"
          aria-expanded={count > 0}
          aria-controls="hits"
          aria-activedescendant={count > 0 ? `hit-${index}` : undefined}
          placeholder="Search"
          dir="auto"
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {IS_LIVE && (
          <Segments label="Where to search" names={["This hole", "All holes"]} value={everywhere} onChange={searchIn} />
        )}
      </div>
      <div id="hits" class="hits" role="listbox" aria-label="Matches" hidden={count === 0}>
        {hits.map((hit, at) => option(at, <HitSummary hit={hit} namesHole={hit.hole_id !== model.id} />))}
        {IS_LIVE && passages.length > 0 && (
          <div role="group" aria-label="Library">
            <p class="eyebrow" aria-hidden="true">
              Library
            </p>
            {passages.map((passage, at) =>
              option(
                hits.length + at,
                <>
                  <PassageSummary passage={passage} query={shelved.query} />
                  <AddHere onChoose={() => addHere(passage)} />
                </>,
              ),
            )}
          </div>
        )}
      </div>
      {count === 0 && (
        <p class="search-advice" role="status">
          <Message text={found.problem ?? shelved.problem ?? advice} />
        </p>
      )}
    </Dialog>
  );
}

/** Not a button, which an option may not hold. The keyboard has its own way. */
function AddHere({ onChoose }: { onChoose: () => void }) {
  const choose = (event: Event) => {
    event.preventDefault();
    onChoose();
  };
  return (
    <span class="add-here" onClick={choose}>
      Add to this hole <kbd>Shift Enter</kbd>
    </span>
  );
}
