import {
  addCard,
  askAbout,
  button,
  card,
  chooseFromMenu,
  currentCard,
  drag,
  followUp,
  LESSON,
  nodesOf,
  openHole,
  overlapping,
  settled,
  shows,
  visit,
} from "../support/canvas.ts";
import { tinted } from "../support/document.ts";
import { holeFile, importHole } from "../support/seed.ts";
import { expect, test } from "../support/test.ts";

const LONG = `${LESSON}\n\n${"Filler that makes the card scroll.\n\n".repeat(60)}The Café at the end.`;

test("drag, resize, rename, collapse, and delete with undo are all stored", async ({ sandbox, page }) => {
  const { id } = await openHole(sandbox, page);
  const parent = await addCard(sandbox, id, "Parent");
  const child = await addCard(sandbox, id, "Child", { parent_node_id: parent });
  const [shown, stored] = [card(page, parent), () => sandbox.card(id, parent)];
  await shows(shown, "All about Parent.");
  await expect.poll(async () => (await stored()).rect).toBeDefined();
  const { x, y, w } = (await stored()).rect;

  await drag(shown.getByRole("heading"), -30, 120);
  await drag(shown.locator(".card-resize"), -100, 80);
  await shown.getByRole("heading").dblclick();
  await page.getByRole("textbox", { name: "Title" }).fill("<b>Renamed</b>");
  await page.keyboard.press("Enter");
  await button(shown, "Collapse").click();
  await card(page, child).waitFor({ state: "detached" });
  await expect
    .poll(stored)
    .toMatchObject({ title: "<b>Renamed</b>", collapsed: true, rect: { x: x - 30, y: y + 120, w: w - 100 } });
  await button(shown, "Expand").click();

  await chooseFromMenu(shown, "Delete");
  await expect.poll(async () => (await nodesOf(sandbox, id)).length).toBe(1);
  await button(page, "Undo").click();
  await shows(card(page, child), "All about Child.");
  await expect.poll(async () => (await nodesOf(sandbox, id)).length).toBe(3);
});

test("new cards never cover others; Tidy, fit, the minimap and the wheel move the view", async ({ sandbox, page }) => {
  const hole = await sandbox.hole(LESSON);
  const id = hole.hole_id;
  await Promise.all(Array.from({ length: 40 }, (_, index) => addCard(sandbox, id, `Card ${index}`)));
  const root = await visit(sandbox, page, hole);
  await askAbout(root, "fixed array", "One more");
  await expect.poll(async () => (await nodesOf(sandbox, id)).filter((node) => node.rect).length).toBe(42);
  const placed = await nodesOf(sandbox, id);
  expect(overlapping(placed)).toEqual([]);
  await settled(page);
  expect(await page.locator(".card").count()).toBeLessThan(20);

  await button(page, "Tidy").click();
  await expect.poll(async () => (await nodesOf(sandbox, id)).map((node) => node.rect)).not.toEqual(placed.map((node) => node.rect));
  expect(overlapping(await nodesOf(sandbox, id))).toEqual([]);
  await page.keyboard.press("Control+z");
  await expect
    .poll(async () => (await nodesOf(sandbox, id)).map((node) => node.rect))
    .toEqual(placed.map((node) => node.rect));

  const fitted = await settled(page);
  expect(await page.locator(".card").count()).toBe(0);
  await page.getByRole("img", { name: "Map of the canvas" }).click({ position: { x: 20, y: 20 } });
  const moved = await settled(page);
  expect(moved).not.toBe(fitted);
  await page.mouse.move(600, 400);
  await page.mouse.wheel(0, 200);
  await expect.poll(() => settled(page)).not.toBe(moved);
  await button(page, "Zoom to fit").click();
  expect(await settled(page)).toBe(fitted);
});

test("Tidy lays out a trail of any depth", async ({ sandbox, page }) => {
  const file = holeFile(5000);
  const nodes = file.nodes.map((node, index) => ({ ...node, parent_id: index ? `n${index - 1}` : null, markdown: "A step." }));
  const id = await importHole(sandbox, { ...file, nodes });
  await visit(sandbox, page, { hole_id: id, root_id: "n0" });
  await button(page, "Tidy").click();
  await shows(page, "Tidied.");
});

test("the reader: branches, breadcrumbs, inline follow-ups, the exact origin, and Back", async ({ sandbox, page }) => {
  const { hole, id, root } = await openHole(sandbox, page, LONG);
  const branch = (await sandbox.ask(id, "Which one?", { selected_text: "Café at the end" })).node_id;
  const agent = await sandbox.agent();
  const next = agent.finish(await agent.listen(id), "The one on the corner.", "The corner");
  await button(page, "1 unread").waitFor();

  await button(page, "Reader").click();
  await page.getByRole("complementary", { name: "Branches" }).getByRole("button", { name: "The corner" }).click();
  await shows(card(page, branch), "The one on the corner.");
  await expect.poll(async () => (await sandbox.card(id, branch)).unread).toBe(false);
  expect(page.url()).toContain(`?read=${branch}`);
  await followUp(page.getByRole("main"), "Is it open?");
  void agent.finish(await next, "Until six.", "Opening hours");
  await shows(page.locator(".inline-follow-up"), "Until six.");

  await button(page.getByRole("navigation", { name: "Trail" }), "Bloom filters").click();
  const originTop = async () => (await root.getByText("The Café at the end.").boundingBox())!.y;
  await expect.poll(originTop).toBeLessThan(900);
  await page.goBack();
  await expect.poll(() => currentCard(page)).toBe(branch);
  await page.goBack();
  await page.goBack();
  await page.getByRole("main", { name: "Canvas" }).waitFor();
  expect(await currentCard(page)).toBe(hole.root_id);
});

test("the outline, a card's link, text size, and the view on another day", async ({
  sandbox,
  page,
  profile,
  browser,
}) => {
  await profile.grantPermissions(["clipboard-read", "clipboard-write"]);
  const { hole, id, root } = await openHole(sandbox, page, LONG);
  const deep = await addCard(sandbox, id, "Deep", { parent_node_id: await addCard(sandbox, id, "Middle") });
  const fontSize = () => root.locator(".doc").evaluate((doc) => getComputedStyle(doc).fontSize);
  await page.keyboard.press(">");
  expect(await fontSize()).toBe("17.6px");
  await root.locator(".card-scroll").evaluate((scroller) => (scroller.scrollTop = 500));

  await button(page, "Outline").click();
  await page.getByRole("treeitem", { name: "Deep" }).click();
  await button(page, "Outline").click();
  await chooseFromMenu(card(page, deep), "Copy link");
  await shows(page, "Link copied.");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const camera = await settled(page);
  await page.getByRole("link", { name: "All holes" }).click();
  await expect
    .poll(async () => (await sandbox.api("GET", `/holes/${id}`)).view)
    .toMatchObject({ node_id: deep, scrolls: { [hole.root_id]: 500 } });

  const elsewhere = await browser.newPage({ viewport: page.viewportSize() });
  await elsewhere.goto(await sandbox.link(id));
  await card(elsewhere, deep).waitFor();
  expect(await settled(elsewhere)).toBe(camera);
  await elsewhere.close();

  await page.goto(link);
  await expect.poll(() => currentCard(page)).toBe(deep);
});

test("search ignores case and accents, and lands on the match in this hole or another", async ({ sandbox, page }) => {
  await sandbox.hole("Followers elect a naïve leader.", "Raft");
  const { root } = await openHole(sandbox, page, LONG);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("CAFE");
  await page.getByRole("option").waitFor();
  await page.keyboard.press("Enter");
  await expect
    .poll(() => root.locator(".card-scroll").evaluate((scroller) => scroller.scrollTop))
    .toBeGreaterThan(1000);

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("naive");
  await shows(page, "Nothing in this hole matches.");
  await button(page, "All holes").click();
  await page.getByRole("option", { name: "Raft" }).click();
  await expect.poll(() => tinted(page, "flash")).toEqual(["naïve"]);
  await page.goBack();
  await root.waitFor();
});

test("the home page makes, lists, searches, renames, deletes and restores holes", async ({ sandbox, page }) => {
  await page.goto(await sandbox.link());
  let sockets = 0;
  await shows(page, "No holes yet.");
  await page.getByRole("textbox", { name: "A question, or text to read" }).fill("Why is the sky blue?");
  await page.keyboard.press("Enter");
  await shows(page, "Saved. No agent is here.");
  page.on("websocket", () => sockets++);
  await page.goBack();
  await shows(page, "1 ask waiting");

  await page.getByRole("textbox", { name: "A question, or text to read" }).fill("Followers elect a leader.");
  await page.getByRole("textbox", { name: "Title" }).fill("Raft");
  await button(page, "Open").click();
  await shows(page.locator(".doc"), "Followers elect a leader.");
  await page.getByRole("link", { name: "All holes" }).click();

  const titles = () => page.locator(".hole-row-title").allTextContents();
  const choose = async (title: string, item: string) => {
    await button(page, `Menu for ${title}`).click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  await choose("Raft", "Rename");
  await page.getByRole("listitem").getByRole("textbox").fill("Consensus");
  await page.keyboard.press("Enter");
  await choose("Consensus", "Delete");
  await expect.poll(titles).toEqual(["Why is the sky blue?"]);
  await button(page, "Trash").click();
  await button(page, "Restore Consensus").click();
  await shows(page, "The trash is empty.");
  await button(page, "Holes").click();

  await page.getByRole("searchbox").fill("consensus");
  await expect.poll(titles).toEqual(["Consensus"]);
  await page.getByRole("searchbox").fill("elect");
  await page.getByRole("link", { name: "Followers elect" }).click();
  await shows(page.locator(".doc"), "Followers elect a leader.");
  expect(sockets).toBe(0);
});
