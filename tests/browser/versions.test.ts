import { button, shows, visit } from "../support/canvas.ts";
import { expect, test } from "../support/test.ts";

test("a much-saved file's versions come a few at a time, and say why some are gone", async ({ sandbox, page }) => {
  const hole = await sandbox.api("POST", "/holes", { file_path: sandbox.write("notes.md", "Draft 1.") });
  const root = await visit(sandbox, page, hole);
  for (let n = 2; n <= 24; n++) {
    sandbox.write("notes.md", `Draft ${n}.`);
    await shows(root, `Draft ${n}.`);
  }
  await button(root, "24 versions").click();
  const dialog = page.getByRole("dialog", { name: "Versions" });
  const listed = dialog.getByRole("button", { name: /^Version \d/ });
  for (const count of [10, 20]) {
    await expect.poll(() => listed.count()).toBe(count);
    await button(dialog, "Show older versions").click();
  }
  await shows(dialog, "the fewer are kept");
  await listed.last().click();
  await button(dialog, "Restore this version").click();
  await shows(root, "Draft 1.");
});

test("a hole whose file was rewritten and opened again says so", async ({ sandbox, page }) => {
  const root = await visit(sandbox, page, await sandbox.api("POST", "/holes", { file_path: sandbox.write("notes.md", "The Moon pulls on the sea.") }));
  sandbox.write("notes.md", "Something else altogether, written from nothing.");
  await shows(root, "Something else");
  await sandbox.ctl("open", "notes.md");
  await shows(root, "The Moon pulls");
  await shows(root, "went back to version 1");
});
