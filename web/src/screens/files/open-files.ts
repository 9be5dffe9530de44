import type { ImportedHole } from "../../api/types";
import type { SentFile } from "../../model/link";
import type { Daemon } from "../../sync/daemon";

/** What came of one file. */
export interface Opened {
  name: string;
  holes: ImportedHole[];
  /** What was left out or guessed. */
  warnings: string[];
  error?: string;
  /** Set if it was read as a document. */
  document?: SentFile;
}

/** The data of a snapshot comes after the code in the Node version's, and that runs to a few megabytes. */
const SNIFFED_BYTES = 16 << 20;

const HOLE_JSON = [/^\s*\{/, /"hole_id"\s*:/, /"root_id"\s*:/, /"nodes"\s*:/];
const SNAPSHOT = /<script[^>]*\bid=["']?rabbithole-(?:snapshot|portable)\b[^>]*>\s*\{/;

/** Goes by content, since other JSON and HTML are documents like any other. */
async function holdsHole(file: File): Promise<boolean> {
  if (/\.rabbithole$/i.test(file.name)) return true;
  if (!/^\s*[{<]/.test(await file.slice(0, 256).text())) return false;
  const text = await file.slice(0, SNIFFED_BYTES).text();
  return HOLE_JSON.every((sign) => sign.test(text)) || SNAPSHOT.test(text);
}

/** `command` is the one that takes a folder. */
export function isExportedHole(file: File, command: "import" | "add"): Promise<boolean> {
  return holdsHole(file).catch(() => {
    throw new Error(`“${file.name}” cannot be read. If it is a folder, open the files in it, or run \`rabbitholectl ${command}\` on it.`);
  });
}

export async function openFile(daemon: Daemon, sent: SentFile): Promise<Opened> {
  const { name } = sent.file;
  try {
    if (await isExportedHole(sent.file, "import")) {
      const { holes, problems } = await daemon.importHoles(sent.file);
      return { name, holes, warnings: problems };
    }
    const { hole_id, title, warnings = [] } = await daemon.upload(sent);
    return { name, holes: [{ hole_id, title, existing: false }], warnings, document: sent };
  } catch (error) {
    return { name, holes: [], warnings: [], error: (error as Error).message };
  }
}
