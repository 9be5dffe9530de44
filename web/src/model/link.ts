import type { ReadonlySignal } from "@preact/signals";
import type { Connection } from "../api/live";
import type { Backlink, Bodies, Citation, DocumentAdded, ExportQuery, JsonValue, NewDocument, OpenFile, Presence, SearchHit, VersionQuery, Versions } from "../api/types";
import type { HeldWrite, Write } from "./writes";

/** The one switch for read-only. It is false in a snapshot's build, which leaves out the code that stands behind it. */
export const IS_LIVE = import.meta.env.MODE !== "snapshot";

/** A document to upload. Its images go under as much of their paths as the browser tells. */
export interface SentFile {
  file: File;
  images: { path: string; file: File }[];
}

/** Where a hole's text comes from and its writes go: the daemon, or in a snapshot the page itself. */
export interface HoleLink {
  readonly connection: ReadonlySignal<Connection>;
  readonly agents: ReadonlySignal<readonly Presence[]>;
  /** This hole's writes that the daemon has not acknowledged, oldest first. */
  readonly held: ReadonlySignal<readonly HeldWrite[]>;
  /** Why they are still held, once sending has failed. */
  readonly obstacle: ReadonlySignal<string | undefined>;

  /** Holds the write in this browser until the daemon has it. */
  write(write: Write): void;
  /** Drops a write that the daemon refused. */
  discard(held: HeldWrite): void;
  bodies(ids: string[]): Promise<Bodies>;
  versions(cardId: string, query?: VersionQuery): Promise<Versions>;
  /** Resolves once it is read. `id` becomes its card's, unless the hole has that document already. */
  addDocument(id: string, source: NewDocument | SentFile): Promise<DocumentAdded>;
  /** Makes a card of a file in one of the hole's folders, by its path there or by its id. Resolves to the id. */
  openFile(file: OpenFile): Promise<string>;
  /** Puts a document in the library. */
  keep(cardId: string): Promise<void>;
  search(query: string, everywhere: boolean): Promise<SearchHit[]>;
  /** Cards of any hole, by words of their titles. */
  cardsTitled(words: string): Promise<SearchHit[]>;
  /** A card's citations, each with its place in the source as that is now. */
  citations(cardId: string): Promise<Citation[]>;
  backlinks(cardId: string): Promise<Backlink[]>;
  export(query: ExportQuery): Promise<File>;
  saveView(view: JsonValue): void;
  done(): Promise<void>;
}
