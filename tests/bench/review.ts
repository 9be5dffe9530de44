// The list of what is due, among many questions that all are. Usage: tests/bench/run review [QUESTIONS]

import { holeFile, importHole } from "../support/seed.ts";
import { heading, inSandbox, medianOf, report, timed } from "./support/measure.ts";

const QUESTIONS = Number(process.argv[2] ?? 100_000);
const [ON_A_CARD, CARDS] = [50, 200];

const ids = Array.from({ length: ON_A_CARD }, (_, index) => `q${index}`);
const markdown = ids.map((id) => `\`\`\`check id=${id}\n${JSON.stringify({ question: `What is ${id}?`, options: ["This", "That"], answer: 0 })}\n\`\`\``).join("\n\n");
const learn = Object.fromEntries(ids.map((id) => [id, { attempts: 1, last: { option: 0, correct: true } }]));

heading("Review");
await inSandbox(async (sandbox) => {
  for (let made = 0; made < QUESTIONS; made += ON_A_CARD * CARDS) {
    const file = holeFile(CARDS);
    const nodes = file.nodes.map((node) => ({ ...node, markdown, extensions: { learn }, created_at: "2020-01-01T00:00:00.000Z" }));
    await importHole(sandbox, { ...file, hole_id: `quizzes-${made}`, nodes });
  }
  const list = () => sandbox.api("GET", "/review?limit=200");
  report("Questions due", (await list()).due, "");
  report("The first 200 of them, and their count", await medianOf(21, () => timed(list)), "ms", { target: 20 });
});
