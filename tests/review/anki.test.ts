// The export, read by Anki's own Python package, which `tests/prepare` fetches.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { repository } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { CHOICE, quizzed, scheduled } from "./support.ts";

test("Anki imports the quizzes with their maths and source, and a second import updates them", async ({ sandbox }) => {
  const { hole_id, answer } = await quizzed(sandbox);
  const file = join(sandbox.home, "tides.txt");
  const notesAfterImport = async () => {
    await sandbox.ctl("export", hole_id, "--format", "anki", "-o", file);
    const env = { ...process.env, PYTHONPATH: join(repository, "tests/.cache/anki") };
    return JSON.parse(execFileSync("python3", [join(import.meta.dirname, "anki_import.py"), join(sandbox.home, "anki.anki2"), file], { env, encoding: "utf8" }));
  };
  const [choice, hidden] = await notesAfterImport();
  expect(choice).toMatchObject({ deck: "Rabbithole::Tides", sounds: 0 });
  expect(choice.front).toContain("What pulls the &lt;b&gt;water&lt;/b&gt; with \\(F = ma\\)?");
  expect(choice.back).toMatch(/^The Moon<p>It costs \$5 and .*<blockquote>the moon pulls the water</);
  expect(hidden.back).toMatch(/^Neap\s"tides"/);

  await answer("q1", CHOICE, true);
  await sandbox.api("PATCH", `/questions/${(await scheduled(sandbox))[0].id}`, { quiz: { question: "What pulls?", answer: "The Moon" } });
  expect(await notesAfterImport()).toMatchObject([{ id: choice.id, front: "What pulls?" }, hidden]);
});
