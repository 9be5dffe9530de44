import { cpSync } from "node:fs";
import { join } from "node:path";
import { fixture } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { block, CHOICE, HIDDEN, makeDue, quizzed, scheduled } from "./support.ts";

test("a question joins when it is first answered, and a grade is never doubled and can be undone", async ({ sandbox }) => {
  const { hole_id, root_id, node_id, warnings, answer } = await quizzed(sandbox);
  expect([warnings, await scheduled(sandbox)]).toEqual([undefined, []]);
  await answer("q1", CHOICE, true);
  await answer("q1", CHOICE, true);
  const [item, ...others] = await scheduled(sandbox);
  expect(others).toEqual([]);
  expect(item).toMatchObject({ hole_id, node_id, question: CHOICE.question, answer: "The Moon", source: { node_id: root_id, quote: "the moon pulls the water" } });
  expect((await sandbox.ctl("review")).items).toEqual([]);

  await makeDue(sandbox);
  const [{ due_at: overdue }] = (await sandbox.ctl("review")).items;
  const grade = () => sandbox.api("POST", `/questions/${item.id}/grades`, { id: "once", grade: "easy", time_zone: "Asia/Kolkata" });
  const graded = await grade();
  expect(graded.due_at).toMatch(/T18:30:00/);
  expect(await grade()).toEqual(graded);
  await sandbox.api("DELETE", `/questions/${item.id}/grades/once`);
  expect((await grade()).due_at).toBe(overdue);

  const missed = await sandbox.ctl("review", "--grade", item.id, "again");
  expect(Date.parse(missed.due_at) - Date.now()).toBeLessThanOrEqual(600_000);
  await expect(sandbox.ctl("review", "--grade", item.id, "fine")).rejects.toThrow("again, hard, good or easy");
  await expect(sandbox.ctl("review", "--grade", "absent", "good")).rejects.toThrow("review --all");
});

test("questions pause in the trash, go when erased, and travel in a file with their log and edits", async ({ sandbox }) => {
  const { hole_id, node_id, route, answer } = await quizzed(sandbox);
  await answer("q1", CHOICE, false);
  await answer("q2", HIDDEN, true);
  const [choice, hidden] = await scheduled(sandbox);
  await sandbox.ctl("review", "--grade", choice.id, "easy");
  await sandbox.api("PATCH", `/questions/${hidden.id}`, { quiz: { question: "Which are weakest?", answer: "Neaps" } });
  expect((await sandbox.card(hole_id, node_id)).markdown).toContain(block({ question: "Which are weakest?", answer: "Neaps" }, "q2"));
  const before = await scheduled(sandbox);
  expect(before.map(({ question }) => question).toSorted()).toEqual([CHOICE.question, "Which are weakest?"]);

  for (const trashed of [route, `/holes/${hole_id}`]) {
    await sandbox.api("DELETE", trashed);
    expect(await scheduled(sandbox)).toEqual([]);
    await sandbox.api("POST", `${trashed}/restore`);
    expect(await scheduled(sandbox)).toEqual(before);
  }
  const file = join(sandbox.home, "tides.rabbithole");
  await sandbox.ctl("export", hole_id, "-o", file);
  await sandbox.ctl("erase", hole_id, "--yes");
  expect(await scheduled(sandbox)).toEqual([]);
  await sandbox.ctl("import", file);
  expect(await scheduled(sandbox)).toEqual(before);
  await sandbox.api("PATCH", `/questions/${hidden.id}`, { dropped: true });
  expect(await scheduled(sandbox)).toMatchObject([{ id: choice.id }]);
});

test("an agent's new question under an old id is another question", async ({ sandbox }) => {
  const { route, answer } = await quizzed(sandbox);
  await answer("q1", CHOICE, true);
  const other = { question: "What is a spring tide?", answer: "A strong one" };
  await sandbox.api("PUT", `${route}/text`, { content: block(other, "q1"), agent: { shim_id: "seed", name: "Claude Code" } });
  await answer("q1~other", other, false);
  expect((await scheduled(sandbox)).map(({ question }) => question)).toEqual([other.question, CHOICE.question]);
});

test("an edit leaves a replaced question alone, and answering between edits adds none", async ({ sandbox }) => {
  const { hole_id, node_id, route, answer } = await quizzed(sandbox);
  await answer("q1", CHOICE, true);
  const other = { question: "What is a spring tide?", answer: "A strong one" };
  await sandbox.api("PUT", `${route}/text`, { content: block(other, "q1"), agent: { shim_id: "seed", name: "Claude Code" } });
  await answer("q1~other", other, false);
  await sandbox.api("PUT", `${route}/text`, { content: `Mine.\n\n${block(other, "q1")}` });
  const [{ id }] = await scheduled(sandbox);
  const [second, third] = ["What is a springs?", "What are springs?"].map((question) => ({ question, answer: "Strong" }));
  await sandbox.api("PATCH", `/questions/${id}`, { quiz: second });
  const name = /id=(\w+)/.exec((await sandbox.card(hole_id, node_id)).markdown)![1];
  await answer(name!, second!, true);
  await sandbox.api("PATCH", `/questions/${id}`, { quiz: third });
  expect((await scheduled(sandbox)).map(({ question }) => question)).toEqual([third!.question, CHOICE.question]);
});

test("two quizzes that differ only in their options are two questions", async ({ sandbox }) => {
  const { route, answer } = await quizzed(sandbox);
  const [sun, moon] = ["Sun", "Moon"].map((word) => ({ question: "Which is true?", options: ["None", word], answer: 1 }));
  await sandbox.api("PUT", `${route}/text`, { content: `${block(sun!, "a")}\n\n${block(moon!, "b")}` });
  await answer("b", moon!, false);
  expect(await scheduled(sandbox)).toMatchObject([{ answer: "Moon" }]);
  await answer("a", sun!, true);
  expect(await scheduled(sandbox)).toMatchObject([{ answer: "Moon" }, { answer: "Sun" }]);
});

test("a quiz is asked for in words, with what was asked and missed, and a lesson goes on", async ({ sandbox }) => {
  const { hole_id, node_id, answer } = await quizzed(sandbox);
  await answer("q2", HIDDEN, false);
  expect((await sandbox.api("GET", `/holes/${hole_id}/standings`)).cards).toEqual([{ node_id, solid: 0, shaky: 1 }]);
  const agent = await sandbox.agent();
  await sandbox.ask(hole_id, "Why twice a day?");
  await sandbox.ctl("ask", hole_id, "--mode", "quiz");
  const quiz = await agent.finish(await agent.listen(hole_id), "Two bulges.");
  expect(quiz).toMatchObject({ mode: "quiz", lens: null, checks: [{ question: HIDDEN.question, correct: false }] });
  expect(quiz.question).toMatch(/^Quiz me[^]*```check[^]*cite:[^]*- Why twice a day\?$/);

  const lesson = await sandbox.ctl("ask", hole_id, "The wind does it.", "--mode", "tutor");
  const first = await agent.finish(quiz, "Later.");
  expect(first.question).toMatch(/^The wind does it\.\n\nBe my tutor/);
  await sandbox.ask(hole_id, "The Moon?", { parent_node_id: lesson.node_id });
  expect((await agent.finish(first, "What else could pull?")).mode).toBe("tutor");
});

test("results that the release stored count as first reviews", async ({ sandbox }) => {
  cpSync(fixture("releases/0.1.0/folder"), sandbox.dir, { recursive: true });
  expect(await scheduled(sandbox)).toMatchObject([{ hole_title: expect.stringMatching(/bloom/i), options: expect.any(Array) }]);
});
