import { useState } from "preact/hooks";
import type { DocumentSummary } from "../../api/types";
import { withScheme } from "../../model/pasted";
import type { Daemon } from "../../sync/daemon";
import { addAddress, addFile, cancelJob, documents, forget, isUnderWay, jobs } from "../../sync/library";
import { ago } from "../../ui/ago";
import { Field, Form } from "../../ui/form";
import { Problem } from "../../ui/message";
import { plural } from "../../ui/plural";
import { useAction, useLoaded } from "../../ui/use-request";
import { useSearch } from "../../ui/use-search";
import { type Brought, filesIn } from "../files/companions";
import { DropZone, FilePicker } from "../files/taking";
import { Confirm } from "../frame/confirm";
import { Page } from "../frame/frame";
import { LibraryHits } from "../search/library-hits";
import { SearchField, useQuery } from "../search/search-field";
import "../frame/pages.css";

const PAGE_SIZE = 50;
const MOST_LISTED = 1000;
const FAILURES_SHOWN = 5;
const HIDDEN = /(?:^|\/)(?:\.[^/]|node_modules\/)/;

export function Library({ daemon }: { daemon: Daemon }) {
  const [query, setQuery] = useQuery();
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [forgetting, setForgetting] = useState<DocumentSummary | undefined>(undefined);
  const work = useLoaded(jobs, undefined, (all) => all.some(isUnderWay));
  const progress = work.value?.map(({ jobId, status }) => jobId + status).join();
  const shelf = useLoaded(() => documents(limit), `${limit} ${progress}`);
  const found = useSearch(query, (words) => daemon.findPassages(words), shelf.value);
  const { isBusy, problem, run } = useAction(work.reload);

  const addFiles = (brought: readonly Brought[]) =>
    run(async () => {
      const files = (await Promise.all(brought.map(filesIn))).flat();
      const refusals: string[] = [];
      const send = async (name: string, read: () => Promise<File>) => addFile(name, await read());
      for (const { path, read } of files.filter((file) => !HIDDEN.test(file.path))) {
        // oxlint-disable-next-line no-await-in-loop -- each may be large
        await send(path.replace(/^\//, ""), read).catch((error: Error) => refusals.push(`${path}: ${error.message}`));
        work.reload();
      }
      if (refusals.length > 0) throw new Error(`${refusals.length} of the files were not added. ${refusals[0]}`);
    });
  const add = async (address: string, form: HTMLFormElement) => {
    await addAddress(withScheme(address));
    form.reset();
    work.reload();
  };
  const pickers = (
    <>
      <FilePicker label="Add files" onFiles={addFiles} />
      <FilePicker label="Add a folder" folder onFiles={addFiles} />
    </>
  );
  const listed = [...(work.value ?? []).filter(isUnderWay), ...(work.value ?? []).filter(({ error }) => error).slice(0, FAILURES_SHOWN)];

  return (
    <Page title="Library">
      <Form label="Add to the library" action="Add" buttons={pickers} send={(field, form) => add(field("address"), form)}>
        <Field label="Address" name="address" placeholder="https://…" required />
        <p>Every ask can draw on what is here.</p>
      </Form>
      <DropZone title="Drop to add" onFiles={addFiles}>
        Documents, or a folder of them
      </DropZone>
      {isBusy && <p role="status">Sending…</p>}
      <Problem text={problem ?? work.problem ?? shelf.problem ?? found.problem} />
      {listed.length > 0 && (
        <section aria-label="Jobs">
          <ul class="rows">
            {listed.map((job) => (
              <li key={job.jobId}>
                <div>
                  <strong dir="auto">{job.source}</strong>
                  {isUnderWay(job) && <p>{job.progress ? `${job.stage} ${job.progress.done} of ${job.progress.total}` : (job.stage ?? job.status)}…</p>}
                  {job.progress && <progress aria-label="Progress" value={job.progress.done} max={job.progress.total} />}
                  <Problem text={job.error ?? undefined} />
                </div>
                {isUnderWay(job) && (
                  <button type="button" class="button" onClick={() => run(() => cancelJob(job.jobId))}>
                    Cancel
                  </button>
                )}
              </li>
            ))}
          </ul>
        </section>
      )}
      <div class="home-filter">
        <h2>{shelf.value && plural(shelf.value.total, "document")}</h2>
        <SearchField query={query} onInput={setQuery} />
      </div>
      {found.query.trim() ? (
        <div class="home-hits">
          <LibraryHits daemon={daemon} hits={found.hits} query={found.query} />
          {found.hits.length === 0 && !found.problem && <p class="home-empty">Nothing matches.</p>}
        </div>
      ) : (
        <ul class="rows" aria-label="Documents">
          {shelf.value?.documents.map((each) => (
            <li key={each.documentId}>
              <div>
                <strong dir="auto">{each.title ?? each.source}</strong>
                <p>
                  {each.path ?? each.source} · {ago(each.updatedAt)}
                </p>
              </div>
              <button type="button" class="button" aria-label={`Forget ${each.title ?? each.source}`} onClick={() => setForgetting(each)}>
                Forget
              </button>
            </li>
          ))}
        </ul>
      )}
      {shelf.value?.nextCursor && limit < MOST_LISTED && !query && (
        <button type="button" class="button" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more
        </button>
      )}
      {forgetting && (
        <Confirm question="Forget this document?" action="Forget" run={() => forget(forgetting.documentId).then(shelf.reload)} onClose={() => setForgetting(undefined)}>
          The library drops its copy of <bdi>{forgetting.title ?? forgetting.source}</bdi>. Your own file and your holes stay.
        </Confirm>
      )}
    </Page>
  );
}
