// Documents, with questions whose answers in them are known.

import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { inSandbox } from "./measure.ts";

export interface Trial {
  title: string;
  documents: { title: string; content: string }[];
  /** A request must hold one of a question's `answers`, which are given as `letters`. */
  questions: { question: string; answers: string[]; style: string; isHeldOut: boolean }[];
}

const LONG_PAPER = "sandwich-CL";
const DOCUMENTS = 20;
/** An abstract counts as sent when this many of its last letters are. */
const ENDING = 60;

export const letters = (text: string) => text.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, "");

/** PDFs are read by the daemon. Markdown that it made of them earlier saves that time. */
async function read(folder: string) {
  const documents: Trial["documents"] = [];
  await inSandbox(async (sandbox) => {
    for (const file of readdirSync(folder).toSorted()) {
      const { hole_id, root_id } = await sandbox.api("POST", "/holes", { file_path: join(folder, file) });
      let card;
      while ((card = await sandbox.card(hole_id, root_id)).pdf?.text === "extracting") await pause(200);
      documents.push({ title: parse(file).name, content: card.markdown });
    }
  });
  return documents;
}

/** The model-labelled questions of `paper-questions.tsv`: each in the paper's words, and many also in others. */
export async function papers(folder: string): Promise<Trial[]> {
  const documents = await read(folder);
  const lines = readFileSync(join(import.meta.dirname, "paper-questions.tsv"), "utf8").split("\n");
  const rows = lines.filter((line) => line && !line.startsWith("#")).map((line) => line.split("\t"));
  const questions = rows.flatMap(([paper, answer, direct, paraphrased], index) => {
    const content = documents.find(({ title }) => title === paper)?.content ?? "";
    if (!letters(content).includes(letters(answer))) throw new Error(`${paper} is missing from ${folder}, or lacks "${answer}".`);
    const common = { paper, answers: [letters(answer)], isHeldOut: index % 2 === 1 };
    return Object.entries({ direct, paraphrased }).flatMap(([style, question]) => (question ? [{ ...common, style, question }] : []));
  });
  return [
    { title: "One paper", documents: documents.filter(({ title }) => title === LONG_PAPER), questions: questions.filter(({ paper }) => paper === LONG_PAPER) },
    { title: `${documents.length} papers`, documents, questions },
  ];
}

/** Each abstract is a section. Any one that people judged relevant answers a query. */
export function cranfield(folder: string): Trial[] {
  const records = (file: string) => readFileSync(join(folder, file), "utf8").split(/^\.I \d+\s*$/m).slice(1);
  const texts = (file: string) => records(file).map((record) => record.split(/^\.W\s*$/m)[1].replaceAll(/\s+/g, " ").trim());
  const abstracts = texts("cran.all.1400");
  const judgements = readFileSync(join(folder, "cranqrel"), "utf8").trim().split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const questions = texts("cran.qry").map((question, index) => {
    const relevant = judgements.filter(([query, , grade]) => query === index + 1 && grade > 0);
    const answers = relevant.map(([, number]) => letters(abstracts[number - 1]).slice(-ENDING)).filter(Boolean);
    return { question, answers, style: "judged", isHeldOut: index % 2 === 1 };
  });
  const sections = abstracts.map((text, index) => `## ${index + 1}\n\n${text}`);
  const inVolumes = (count: number) =>
    Array.from({ length: count }, (_, volume) => ({
      title: `Volume ${volume + 1}`,
      content: sections.filter((_text, index) => Math.floor((index * count) / sections.length) === volume).join("\n\n"),
    }));
  return [
    { title: "Cranfield as one", documents: inVolumes(1), questions },
    { title: `Cranfield as ${DOCUMENTS}`, documents: inVolumes(DOCUMENTS), questions },
  ];
}
