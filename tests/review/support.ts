import type { Sandbox } from "../support/sandbox.ts";

export const SOURCE = "# Tides\n\nThe Moon pulls the water twice a day.\n\nNeap tides are weak.";
export const CHOICE = { question: "What pulls the <b>water</b> with $F = ma$?", options: ["Wind", "The Moon"], answer: 1, explanation: "It costs $5 and [sound:x]." };
export const HIDDEN = { question: "Which tides are weak?", answer: "Neap\t\"tides\"" };
export const block = (quiz: object, id: string) => `\`\`\`check id=${id}\n${JSON.stringify(quiz)}\n\`\`\``;

/** A hole with a card of two quizzes, the first of which cites its source. */
export async function quizzed(sandbox: Sandbox) {
  const hole = await sandbox.hole(SOURCE, "Tides");
  const content = `${block(CHOICE, "q1")}\n[Source](cite:${hole.root_id} "the moon pulls the water")\n\n${block(HIDDEN, "q2")}\n`;
  const agent = { shim_id: "seed", name: "Claude Code" };
  const { node_id, warnings } = await sandbox.api("POST", `/holes/${hole.hole_id}/nodes`, { title: "Quiz", content, agent });
  const route = `/holes/${hole.hole_id}/nodes/${node_id}`;
  const answer = (id: string, { question }: { question: string }, correct: boolean) =>
    sandbox.api("PATCH", route, { checks: { [id]: { attempts: 1, option: Number(correct), correct, revealed: true, question } } });
  return { ...hole, node_id, warnings, route, answer };
}

export const scheduled = async (sandbox: Sandbox) => (await sandbox.ctl("review", "--all")).items;

/** Makes every question due, by moving its one grade into the past. */
export async function makeDue(sandbox: Sandbox) {
  for (const [index, { id }] of (await scheduled(sandbox)).entries()) {
    await sandbox.api("DELETE", `/questions/${id}/grades/first`);
    await sandbox.api("POST", `/questions/${id}/grades`, { grade: "good", at: `2020-01-1${index}T12:00:00Z` });
  }
}
