import { computed, signal } from "@preact/signals";
import { download, holePath, request, type RequestError, withQuery } from "../api/client";
import type {
  Backlink,
  Backlinks,
  Bodies,
  Change,
  Citation,
  Citations,
  DaemonMessage,
  DocumentAdded,
  ExportQuery,
  JsonValue,
  NewDocument,
  OpenFile,
  Presence,
  SearchHit,
  SearchHits,
  VersionQuery,
  Versions,
} from "../api/types";
import type { HoleLink, SentFile } from "../model/link";
import { HoleModel } from "../model/model";
import type { HeldWrite, Write } from "../model/writes";
import { showError } from "../ui/toasts";
import type { Daemon } from "./daemon";
import { fetchOpening, type Opening } from "./opening";

const RETRY_MS = 1500;

/** Loads a hole, keeps its model in step with the daemon, and is that model's link. */
export class HoleFeed implements HoleLink {
  readonly model = signal<HoleModel | undefined>(undefined);
  /** Why the outline could not be loaded. */
  readonly failure = signal<RequestError | undefined>(undefined);
  readonly connection;
  readonly obstacle;
  readonly held = computed(() => this.#daemon.outbox.held.value.filter((held) => held.holeId === this.#holeId));
  readonly agents = computed(() => (this.connection.value === "open" ? this.#agents.value : []));
  readonly #agents = signal<readonly Presence[]>([]);
  readonly #daemon: Daemon;
  readonly #holeId: string;
  readonly #unwatch: () => void;
  /** The last change in the model, and the one after which the socket leaves none out. */
  #seq = -1;
  #watchedFrom = -1;
  /** Changes that came while the outline was on its way. */
  #waiting: { seq: number; change: Change }[] = [];
  #loading = false;
  #closed = false;

  constructor(daemon: Daemon, holeId: string) {
    this.#daemon = daemon;
    this.#holeId = holeId;
    this.connection = daemon.live.connection;
    this.obstacle = daemon.outbox.obstacle;
    this.#unwatch = daemon.live.watch(holeId, (message) => this.#receive(message));
    daemon.outbox.onDropped = (held, reason) => {
      showError(reason);
      // The model shows a change that never happened.
      if (held.holeId === holeId) void this.load();
    };
    void this.load();
  }

  close(): void {
    this.#closed = true;
    this.#unwatch();
    this.model.peek()?.dispose();
  }

  async load(): Promise<void> {
    if (this.#loading || this.#closed) return;
    this.#loading = true;
    try {
      const loaded = this.model.peek() ? { outline: await this.#daemon.outline(this.#holeId) } : await fetchOpening(this.#holeId);
      if (!this.#closed) this.#accept(loaded);
    } catch (error) {
      this.failure.value = error as RequestError;
      if (this.failure.value.code !== "not_found") setTimeout(() => void this.load(), RETRY_MS);
      return;
    } finally {
      this.#loading = false;
    }
    if (this.#seq < this.#watchedFrom) return this.load();
    for (const { seq, change } of this.#waiting.splice(0)) this.#apply(seq, change);
  }

  #accept({ outline, bodies }: Opening): void {
    const model = this.model.peek();
    if (model) model.reload(outline);
    else this.model.value = new HoleModel(outline, this, bodies);
    this.#seq = outline.seq;
    this.failure.value = undefined;
  }

  #receive(message: DaemonMessage): void {
    if (message.type === "presence") this.#agents.value = message.agents;
    if (message.type === "watching") {
      this.#watchedFrom = message.seq;
      // A lower number than ours means that the database was restored from a backup.
      if (message.seq !== this.#seq) void this.load();
    }
    if (message.type !== "change") return;
    if (this.#loading || this.failure.peek()) {
      this.#waiting.push(message);
      void this.load();
    } else this.#apply(message.seq, message.change);
  }

  #apply(seq: number, change: Change): void {
    if (seq <= this.#seq) return;
    this.#seq = seq;
    this.model.peek()?.apply(change, seq);
  }

  write(write: Write): void {
    this.#daemon.outbox.add(this.#holeId, write);
  }

  discard(held: HeldWrite): void {
    this.#daemon.outbox.discard(held);
  }

  bodies(ids: string[]): Promise<Bodies> {
    return request("POST", holePath(this.#holeId, "bodies"), { ids });
  }

  versions(cardId: string, query: VersionQuery = {}): Promise<Versions> {
    return request("GET", withQuery(holePath(this.#holeId, "nodes", cardId, "versions"), query));
  }

  addDocument(id: string, source: NewDocument | SentFile): Promise<DocumentAdded> {
    if ("file" in source) return this.#daemon.addFile(this.#holeId, id, source);
    return request("POST", holePath(this.#holeId, "documents"), { ...source, id });
  }

  async openFile(file: OpenFile): Promise<string> {
    const { node_id: id } = await request<DocumentAdded>("POST", holePath(this.#holeId, "files"), file);
    // The change may still be on its way.
    if (!this.model.peek()?.card(id)) this.model.peek()?.adopt((await this.#daemon.outline(this.#holeId)).nodes.find((node) => node.id === id));
    return id;
  }

  async keep(cardId: string): Promise<void> {
    await request("POST", holePath(this.#holeId, "nodes", cardId, "keep"));
  }

  search(query: string, everywhere: boolean): Promise<SearchHit[]> {
    return this.#daemon.search(query, everywhere ? undefined : this.#holeId);
  }

  async cardsTitled(words: string): Promise<SearchHit[]> {
    return (await request<SearchHits>("GET", withQuery("/search", { query: words, titles: true }))).hits;
  }

  async citations(cardId: string): Promise<Citation[]> {
    return (await request<Citations>("GET", holePath(this.#holeId, "nodes", cardId, "citations"))).citations;
  }

  async backlinks(cardId: string): Promise<Backlink[]> {
    return (await request<Backlinks>("GET", holePath(this.#holeId, "nodes", cardId, "backlinks"))).backlinks;
  }

  export(query: ExportQuery): Promise<File> {
    return download(withQuery(holePath(this.#holeId, "export"), query));
  }

  saveView(view: JsonValue): void {
    // The next view replaces a lost one.
    request("PUT", holePath(this.#holeId, "view"), view, { keepalive: true }).catch(() => undefined);
  }

  done(): Promise<void> {
    return request("POST", holePath(this.#holeId, "done"));
  }
}
