import type { Page } from "playwright-core";
import { addCard, button, card, followUp, nodesOf, openHole, presenceIs, shows, visit } from "../support/canvas.ts";
import { pasteImage } from "../support/pasting.ts";
import { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const dialog = (page: Page) => page.getByRole("dialog");
const followUpBox = (page: Page) => page.getByRole("textbox", { name: "Ask a follow-up" }).first();

/** All the text that the page has stored, and how many images. */
function stored(page: Page) {
  return page.evaluate(async () => {
    const opening = indexedDB.open("rabbithole");
    opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore("images"));
    await new Promise((done) => opening.addEventListener("success", done));
    const counting = opening.result.transaction("images").objectStore("images").count();
    await new Promise((done) => counting.addEventListener("success", done));
    return { text: JSON.stringify([{ ...localStorage }, { ...sessionStorage }, history.state, document.title]), images: counting.result };
  });
}

async function openTrash(sandbox: Sandbox, page: Page) {
  await page.goto(await sandbox.link());
  await button(page, "Trash").click();
}

test("a deleted branch is found in the trash and restored, and emptying the trash asks first", async ({ sandbox, page }) => {
  const [{ hole_id: id }, old] = [await sandbox.hole(), await sandbox.hole("Gone soon.", "Old notes")];
  const [hashes, sizes] = [await addCard(sandbox, id, "Hashes"), await addCard(sandbox, id, "Sizes")];
  await addCard(sandbox, id, "Murmur", { parent_node_id: hashes });
  await openTrash(sandbox, page);
  await shows(page, "The trash is empty.");
  expect(await button(page, "Empty the trash").count()).toBe(0);

  for (const node of [hashes, sizes]) await sandbox.api("DELETE", `/holes/${id}/nodes/${node}`);
  await sandbox.api("DELETE", `/holes/${old.hole_id}`);
  const titles = () => page.locator(".hole-row-title").allTextContents();
  await expect.poll(titles).toEqual(["Old notes", "Sizes", "Hashes"]);
  await page.getByRole("searchbox").fill("bloom HASH");
  await expect.poll(titles).toEqual(["Hashes"]);
  await shows(page, "2 cards · from Bloom filters");
  expect(await button(page, "Empty the trash").count()).toBe(0);
  await button(page, "Restore Hashes").click();
  await button(page.getByRole("status"), "Open").click();
  await shows(card(page, hashes), "All about Hashes.");
  expect(await nodesOf(sandbox, id)).toHaveLength(3);

  await openTrash(sandbox, page);
  await button(page, "Empty the trash").click();
  await shows(dialog(page), /cannot be undone\. Backups/);
  await page.keyboard.press("Enter");
  await dialog(page).waitFor({ state: "detached" });
  expect((await sandbox.api("GET", "/trash")).branches).toHaveLength(1);

  await button(page, "Empty the trash").click();
  await button(dialog(page), "Erase all").click();
  await shows(page, "The trash is empty.");
  expect((await sandbox.request("POST", `/holes/${old.hole_id}/restore`)).status).toBe(404);
  expect(await nodesOf(sandbox, id)).toHaveLength(3);
});

test("a tab says that its hole was erased, and its draft, image and unsent ask go, but not for the trash alone", async ({ sandbox, page, profile }) => {
  const { id, root } = await openHole(sandbox, page);
  await profile.route("**/asks", (route) => route.fulfill({ status: 409, json: { code: "conflict", error: "Not now." } }));
  await followUp(root, "An unsent secret");
  await shows(page, "Not now.");
  await followUpBox(page).fill("A drafted secret");
  await pasteImage(followUpBox(page));
  await page.locator(".composer img").waitFor();

  await sandbox.api("DELETE", `/holes/${id}`);
  await shows(page, "It was moved to the trash.");
  await page.reload();
  await button(page, "Restore it").waitFor();
  const home = await profile.newPage();
  await openTrash(sandbox, home);
  await button(home, "Erase Bloom filters").click();
  await shows(dialog(home), /cannot be undone\. Backups/);
  expect(await stored(page)).toMatchObject({ text: expect.stringMatching(/^(?=.*drafted secret)(?=.*unsent secret)/), images: 1 });

  await button(dialog(home), "Erase").click();
  await shows(home, "The trash is empty.");
  await shows(page, "It has been erased");
  expect(await button(page, "Restore it").count()).toBe(0);
  await expect.poll(() => stored(page)).toEqual({ text: expect.not.stringMatching(new RegExp(`secret|Bloom|${id}`)), images: 0 });
});

test("erasing from the terminal reaches an open tab, and a browser that was away", async ({ sandbox, page }) => {
  const holes = [];
  for (const name of ["away", "kept", "open"]) {
    holes.push((await openHole(sandbox, page)).id);
    await followUpBox(page).fill(`Draft ${name}`);
  }
  const drafts = async () => (await stored(page)).text.match(/Draft \w+/g)?.toSorted();
  await presenceIs(page, "No agent is here");
  await sandbox.ctl("erase", holes[2]!, "--yes");
  await shows(page, "This hole was erased");
  await expect.poll(drafts).toEqual(["Draft away", "Draft kept"]);

  await page.goto("about:blank");
  await sandbox.ctl("erase", holes[0]!, "--yes");
  await page.goto(await sandbox.link(holes[1]));
  await expect.poll(drafts).toEqual(["Draft kept"]);
});

test("the daemon of another folder, at the same address, costs no draft", async ({ sandbox, page }) => {
  const { hole } = await openHole(sandbox, page);
  await followUpBox(page).fill("Draft kept");
  const lastFolder = () => page.evaluate(() => JSON.parse(localStorage.getItem("rabbithole.folders") ?? "{}").last);
  await expect.poll(lastFolder).toBeDefined();
  const port = Number(new URL(page.url()).port);
  await page.goto("about:blank");
  await sandbox.ctl("stop");

  const other = new Sandbox();
  sandbox.cleanups.push(() => other.dispose());
  other.configure({ port });
  for (let visits = 0; visits < 2; visits++) await visit(other, page, await other.hole());
  await expect.poll(lastFolder).toBe((await other.ctl("status")).socket);
  await page.goto(`${new URL(page.url()).origin}/h/${hole.hole_id}`);
  await shows(page, "This hole is not here");
  expect([Number(new URL(page.url()).port), (await stored(page)).text.includes("Draft kept")]).toEqual([port, true]);
});

test("signing out reaches every browser, and what was unsent goes after signing in again", async ({ sandbox, page, profile, browser }) => {
  const { id, root } = await openHole(sandbox, page);
  await profile.route("**/asks", (route) => route.abort());
  await followUp(root, "Still wanted?");
  await followUpBox(page).fill("Half a thought");

  const elsewhere = await browser.newPage();
  await elsewhere.goto(await sandbox.link());
  await button(elsewhere, "Menu").click();
  await elsewhere.getByRole("menuitem", { name: "Sign out every browser" }).click();
  await button(dialog(elsewhere), "Sign out").click();
  for (const tab of [elsewhere, page]) await shows(tab, "This browser was signed out.");
  await elsewhere.close();
  expect([await page.title(), await page.locator(".doc").count()]).toEqual(["Rabbithole", 0]);
  await page.reload();
  await shows(page, "This browser was signed out.");
  await shows(page, "Your unsent asks and notes are kept");

  await page.goto(`${page.url()}#code=spent`);
  await shows(page, "That link has been used already");
  await profile.unrouteAll();
  await page.goto(await sandbox.link(id));
  await expect.poll(async () => (await nodesOf(sandbox, id))[1]?.origin.question).toBe("Still wanted?");
  expect(await followUpBox(page).inputValue()).toBe("Half a thought");
});
