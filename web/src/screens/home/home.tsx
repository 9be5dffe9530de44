import { useEffect, useState } from "preact/hooks";
import { hitHref, holeHref, navigate } from "../../state/address";
import type { Daemon } from "../../sync/daemon";
import { review } from "../../sync/review";
import { openTour } from "../../sync/setup";
import { UNREACHABLE } from "../../ui/errors";
import { MenuButton } from "../../ui/menu";
import { Problem } from "../../ui/message";
import { Copyable } from "../../ui/notice";
import { plural } from "../../ui/plural";
import { Segments } from "../../ui/segments";
import { themeItems } from "../../ui/theme-menu";
import { showError } from "../../ui/toasts";
import { useLoaded } from "../../ui/use-request";
import { useSearch } from "../../ui/use-search";
import { Bar } from "../frame/frame";
import { SignOut } from "../frame/sign-out";
import { HitSummary } from "../search/hit-summary";
import { LibraryHits } from "../search/library-hits";
import { SearchField, useQuery } from "../search/search-field";
import { HoleRow } from "./hole-row";
import { NewHole } from "./new-hole";
import { DeletedBranches, EmptyTrash } from "./trash";
import { useHoles } from "./use-holes";

const visitTour = () => void openTour().then(({ holes: [hole] }) => navigate(holeHref(hole!.hole_id)), showError);

export function Home({ daemon }: { daemon: Daemon }) {
  const [query, setQuery] = useQuery();
  const [trash, setTrash] = useState(false);
  const [isSigningOut, setSigningOut] = useState(false);
  const { listing, problem, changes, showMore } = useHoles(daemon, query.trim(), trash);
  const { hits, problem: refusal } = useSearch(trash ? "" : query, (words) => daemon.search(words), changes);
  const shelved = useSearch(trash ? "" : query, (words) => daemon.findPassages(words));
  const schedule = useLoaded(() => review({ limit: 0 }), changes).value;
  const trouble = daemon.live.connection.value === "lost" ? UNREACHABLE : (problem ?? refusal ?? shelved.problem);
  const listed = listing && listing.holes.length + listing.branches.length;
  useEffect(() => void (document.title = "Rabbithole"), []);

  const items = [
    ...(schedule?.due || schedule?.next_due_at ? [{ label: "Review", run: () => navigate("/review") }] : []),
    { label: "Open the tour", run: visitTour },
    { label: "Sign out every browser", run: () => setSigningOut(true) },
  ];
  return (
    <div class="home">
      <Bar>
        <MenuButton label="Menu" groups={() => [themeItems(), items]} />
      </Bar>
      {isSigningOut && <SignOut daemon={daemon} onClose={() => setSigningOut(false)} />}
      <main>
        <h1>What do you want to understand?</h1>
        <NewHole daemon={daemon} />
        {Boolean(schedule?.due) && (
          <a class="link home-due" href="/review">
            {plural(schedule!.due, "question")} to review
          </a>
        )}
        <div class="home-filter">
          <Segments label="Which holes" names={["Holes", "Trash"]} value={trash} onChange={setTrash} />
          <SearchField query={query} onInput={setQuery} />
        </div>
        <Problem text={trouble} />
        {/* While a search hides some of the trash, it would erase more than is on show. */}
        {listing?.trash && !listing.query && listed !== 0 && <EmptyTrash daemon={daemon} />}
        <ul class="hole-list" aria-label={trash ? "Holes in the trash" : "Holes"}>
          {listing?.holes.map((hole) => (
            <HoleRow key={hole.hole_id} daemon={daemon} hole={hole} />
          ))}
        </ul>
        {listing && !trouble && listed === 0 && hits.length + shelved.hits.length === 0 && <Empty {...listing} />}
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
            <LibraryHits daemon={daemon} hits={shelved.hits} query={shelved.query} />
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
      <button type="button" class="button" onClick={visitTour}>
        See an example
      </button>
    </div>
  );
}
