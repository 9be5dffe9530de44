import { useEffect, useRef, useState } from "preact/hooks";
import type { Passage } from "../../api/types";
import { hitHref, holeHref, navigate } from "../../state/address";
import type { Daemon } from "../../sync/daemon";
import { UNREACHABLE } from "../../ui/errors";
import { Icon, Logo } from "../../ui/icon";
import { chord, isTyping } from "../../ui/keys";
import { MenuButton } from "../../ui/menu";
import { Message } from "../../ui/message";
import { Copyable } from "../../ui/notice";
import { Segments } from "../../ui/segments";
import { themeItems } from "../../ui/theme-menu";
import { showError } from "../../ui/toasts";
import { HitSummary } from "../search/hit-summary";
import { PassageSummary } from "../search/passage-summary";
import { useSearch } from "../../ui/use-search";
import { Confirm } from "./confirm";
import { HoleRow } from "./hole-row";
import { NewHole } from "./new-hole";
import { DeletedBranches, EmptyTrash } from "./trash";
import { useHoles } from "./use-holes";

export function Home({ daemon }: { daemon: Daemon }) {
  const [query, setQuery] = useState("");
  const [trash, setTrash] = useState(false);
  const [isSigningOut, setSigningOut] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const { listing, problem, showMore } = useHoles(daemon, query.trim(), trash);
  const { hits } = useSearch(trash ? "" : query, (words) => daemon.search(words));
  const shelved = useSearch(trash ? "" : query, (words) => daemon.findPassages(words));
  const openPassage = (passage: Passage) =>
    void daemon.openPassage(passage, shelved.query).then((hole) => navigate(holeHref(hole.hole_id)), showError);
  const trouble = daemon.live.connection.value === "lost" ? UNREACHABLE : (problem ?? shelved.problem);
  const listed = listing && listing.holes.length + listing.branches.length;

  useEffect(() => {
    document.title = "Rabbithole";
    const onKeyDown = (event: KeyboardEvent) => {
      if (chord(event) !== "Mod+k" && (event.key !== "/" || isTyping(event))) return;
      event.preventDefault();
      field.current?.focus();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <div class="home">
      <header class="home-bar">
        <Logo />
        <span>Rabbithole</span>
        <MenuButton label="Menu" groups={() => [themeItems(), [{ label: "Sign out every browser", run: () => setSigningOut(true) }]]} />
      </header>
      {isSigningOut && (
        <Confirm question="Sign out every browser?" action="Sign out" run={() => daemon.signOut()} onClose={() => setSigningOut(false)}>
          That includes this one, and links that are not used yet. Your holes stay as they are. To sign in again, run{" "}
          <code>rabbitholectl resume</code>.
        </Confirm>
      )}
      <main>
        <h1>What do you want to understand?</h1>
        <NewHole daemon={daemon} />
        <div class="home-filter">
          <Segments label="Which holes" names={["Holes", "Trash"]} value={trash} onChange={setTrash} />
          <label class="home-search">
            <Icon name="search" />
            <input
              ref={field}
              type="search"
              aria-label="Search"
              placeholder="Search"
              dir="auto"
              value={query}
              onInput={({ currentTarget }) => setQuery(currentTarget.value)}
            />
          </label>
        </div>
        {trouble && (
          <p class="problem" role="alert">
            <Message text={trouble} />
          </p>
        )}
        {/* While a search hides some of the trash, it would erase more than is on show. */}
        {listing?.trash && !listing.query && listed !== 0 && <EmptyTrash daemon={daemon} />}
        <ul class="hole-list" aria-label={trash ? "Holes in the trash" : "Holes"}>
          {listing?.holes.map((hole) => (
            <HoleRow key={hole.hole_id} daemon={daemon} hole={hole} />
          ))}
        </ul>
        {listing && listed === 0 && hits.length + shelved.hits.length === 0 && <Empty {...listing} />}
        {listing?.hasMore && (
          <button type="button" class="button" onClick={showMore}>
            Show more
          </button>
        )}
        {listing && listing.branches.length > 0 && <DeletedBranches daemon={daemon} branches={listing.branches} />}
        {hits.length > 0 && (
          <section class="home-hits" aria-label="Passages">
            <h2 class="eyebrow">Passages</h2>
            {hits.map((hit) => (
              <a key={`${hit.hole_id} ${hit.node_id}`} class="hit" href={hitHref(hit)}>
                <HitSummary hit={hit} namesHole />
              </a>
            ))}
          </section>
        )}
        {shelved.hits.length > 0 && (
          <section class="home-hits" aria-label="Library">
            <h2 class="eyebrow">Library</h2>
            {shelved.hits.map((passage) => (
              <button key={passage.passage_id} type="button" class="hit" onClick={() => openPassage(passage)}>
                <PassageSummary passage={passage} query={shelved.query} />
              </button>
            ))}
          </section>
        )}
      </main>
    </div>
  );
}

function Empty({ query, trash }: { query: string; trash: boolean }) {
  if (query || trash) return <p class="home-empty">{query ? "Nothing matches." : "The trash is empty."}</p>;
  return (
    <div class="home-empty">
      <p>No holes yet. Start one above, ask your agent to open a document in Rabbithole, or run:</p>
      <Copyable text="rabbitholectl open FILE" what="Command" />
    </div>
  );
}
