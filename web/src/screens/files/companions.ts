// Finds the images that belong to a document among what was picked or dropped with it. The daemon matches them to
// the document's links, and says which are missing.
import type { SentFile } from "../../model/link";
import { decode } from "../../model/markdown/addresses";

const IMAGE = /\.(?:png|jpe?g|gif|webp|svg)$/i;
const LINKS_TO_IMAGES = /^[^.]*$|\.(?:md|markdown|mdown|mkd|mdx|x?html?)$/i;
const SEARCHED_BYTES = 16 << 20;
/** Someone may drop their whole home folder. */
const MOST_FOLDER_ENTRIES = 20_000;

/** A file, or with `folder` what stands for a dropped folder. */
export interface Brought {
  file: File;
  folder?: FileSystemDirectoryEntry | undefined;
}

interface Candidate {
  path: string;
  read: () => Promise<File>;
  from: Brought;
}

/** Must be called during the event, after which the browser takes the items back. */
export function broughtBy({ items }: DataTransfer): Brought[] {
  return [...items].flatMap((item) => {
    const [file, entry] = [item.getAsFile(), item.webkitGetAsEntry()];
    return file ? [{ file, folder: entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : undefined }] : [];
  });
}

/** What to open. An image that a document names goes with that, and so does the folder that holds it. */
export async function withTheirImages(brought: readonly Brought[]): Promise<SentFile[]> {
  const isDocument = ({ file, folder }: Brought) => !folder && LINKS_TO_IMAGES.test(file.name);
  const candidates = brought.some(isDocument) ? (await Promise.all(brought.map(candidatesIn))).flat() : [];
  const used = new Set<Brought>();
  const all = await Promise.all(
    brought.map(async (each) => {
      const named = isDocument(each) && candidates.length > 0 ? await namedIn(each.file, candidates) : [];
      for (const { from } of named) used.add(from);
      // One that cannot be read is then listed as missing.
      const images = await Promise.all(named.map(({ path, read }) => read().then((file) => [{ path, file }], () => [])));
      return { each, images: images.flat() };
    }),
  );
  return all.filter(({ each }) => !used.has(each)).map(({ each, images }) => ({ file: each.file, images }));
}

async function candidatesIn(from: Brought): Promise<Candidate[]> {
  return (await filesIn(from)).filter(({ path }) => IMAGE.test(path));
}

/** The file itself, or all that a dropped folder holds. */
export async function filesIn(from: Brought): Promise<Candidate[]> {
  const { file, folder } = from;
  if (!folder) return [{ path: file.webkitRelativePath || file.name, read: async () => file, from }];
  const files = (await entriesUnder(folder)).filter(({ isFile }) => isFile);
  return files.map((entry) => ({
    path: entry.fullPath,
    read: () => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
    from,
  }));
}

async function entriesUnder(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const found: FileSystemEntry[] = [];
  const readers = [folder.createReader()];
  for (let [reader] = readers; reader && found.length < MOST_FOLDER_ENTRIES; [reader] = readers) {
    // oxlint-disable-next-line no-await-in-loop -- a folder is listed a part at a time
    const part = await new Promise<FileSystemEntry[]>((resolve) => reader.readEntries(resolve, () => resolve([])));
    if (part.length === 0) readers.shift();
    found.push(...part);
    for (const entry of part) if (entry.isDirectory) readers.push((entry as FileSystemDirectoryEntry).createReader());
  }
  return found;
}

async function namedIn(document: File, candidates: readonly Candidate[]): Promise<Candidate[]> {
  const text = plain(await document.slice(0, SEARCHED_BYTES).text().catch(() => ""));
  return candidates.filter(({ path }) => {
    const before = text.split(plain(path.slice(path.lastIndexOf("/") + 1))).slice(0, -1);
    return before.some((words) => !/[\p{L}\p{N}_-]/u.test(words.slice(-1)));
  });
}

/** Without the ways in which a link may spell a name. UTF-16 read as UTF-8 has a NUL beside each letter. */
function plain(text: string): string {
  const unescaped = text.replaceAll("\0", "").replace(/\\(?=[()[\]])|(?<=&)amp;/g, "");
  return unescaped.replace(/(?:%[\da-f]{2})+/gi, decode).normalize().toLowerCase();
}
