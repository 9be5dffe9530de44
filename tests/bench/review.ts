// The list of what is due, among many questions that all are. Usage: tests/bench/run review [QUESTIONS]

import { holeFile, importHole } from "../support/seed.ts";
import { heading, inSandbox, medianOf, report, timed } from "./support/measure.ts";

const QUESTIONS = Number(process.argv[2] ?? 100_000);
const [ON_A_CARD, CARDS] = [50, 200];

const questions = Array.from({ length: ON_A_CARD }, (_, index) => ({
  name: `q${index}`,
  quiz: { question: `What is number ${index}?`, options: ["This", "That"], answer: "This" },
  source: { node_id: "n0" },
  dropped: false,
  grades: [{ id: "first", grade: "good", at: `2020-01-01T00:00:${String(index).padStart(2, "0")}.000Z` }],
}));

heading("Review");
await inSandbox(async (sandbox) => {
  const node = await sandbox.card(await importHole(sandbox, holeFile(1)), "n0");
  const extensions = { rabbitholed: { node, versions: [], renamed: false, questions } };
  for (let made = 0; made < QUESTIONS; made += ON_A_CARD * CARDS) {
    const file = holeFile(CARDS);
    const nodes = file.nodes.map((each) => ({ ...each, extensions }));
    await importHole(sandbox, { ...file, hole_id: `quizzes-${made}`, nodes });
  }
  const list = () => sandbox.api("GET", "/review?limit=200");
  report("Questions due", (await list()).due, "");
  report("The first 200 of them, and their count", await medianOf(21, () => timed(list)), "ms", { target: 20 });
});
