import type { ExportQuery } from "../../api/types";
import type { HoleLink } from "../../model/link";
import type { MenuItem } from "../../ui/menu";
import { hideToast, showError, showToast } from "../../ui/toasts";

const CHOICES: [label: string, query: ExportQuery][][] = [
  [
    ["Web page", { format: "html" }],
    ["Web page, with my notes", { format: "html", notes: true }],
  ],
  [
    ["Markdown", { format: "markdown" }],
    ["Obsidian folder", { format: "obsidian" }],
    ["Quizzes for Anki", { format: "anki" }],
    ["Rabbithole file", { format: "rabbithole" }],
  ],
];

/** Long enough for any browser to have read the file. */
const KEEP_FILE_MS = 60_000;

async function save(link: HoleLink, query: ExportQuery): Promise<void> {
  showToast("Exporting…");
  const file = await link.export(query);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
  hideToast();
}

export function exportItems(link: HoleLink, prefix = ""): MenuItem[][] {
  return CHOICES.map((group) =>
    group.map(([label, query]) => ({ label: prefix + label, run: () => void save(link, query).catch(showError) })),
  );
}
