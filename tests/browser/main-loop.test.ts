import {
  askAbout,
  askBox,
  button,
  card,
  followUp,
  LESSON,
  presenceIs,
  select,
  settled,
  shows,
  visit,
} from "../support/canvas.ts";
import { tinted } from "../support/document.ts";
import { expect, test } from "../support/test.ts";

test("select, ask and branch, across the death of an agent, until Done", async ({ sandbox, page }) => {
  const first = await sandbox.agent({ name: "claude-code" });
  let event = first.open({ title: "Bloom filters", content: LESSON });
  await expect.poll(async () => (await sandbox.api("GET", "/holes")).holes.length).toBe(1);
  const [hole] = (await sandbox.api("GET", "/holes")).holes;
  const root = await visit(sandbox, page, hole);
  let loads = 0;
  page.on("load", () => loads++);
  await presenceIs(page, "Claude Code is listening");

  await askAbout(root, "several hashes", "Why more than one?");
  const one = await event;
  expect(one).toMatchObject({
    parent_node_id: hole.root_id,
    selected_text: "several hashes",
    question: "Why more than one?",
    lens: null,
  });
  await shows(card(page, one.node_id), "Why more than one?");
  await presenceIs(page, "Claude Code is answering");
  await expect.poll(() => tinted(page, "ask")).toEqual(["several hashes"]);
  await first.chunk(one, "One hash collides too often. ");
  await shows(card(page, one.node_id), "One hash collides too often.");
  event = first.finish(one, "Independent probes multiply the odds.", "Why several hashes");
  await shows(card(page, one.node_id), "Why several hashes");

  await select(card(page, one.node_id), "Independent probes");
  await button(askBox(page), "ELI5").click();
  const two = await event;
  expect(two).toMatchObject({ parent_node_id: one.node_id, selected_text: "Independent probes", lens: "eli5" });
  event = first.finish(two, "Like several locks on one door.", "Locks");

  await askAbout(card(page, two.node_id), "one door", "What is the door?");
  const three = await event;
  expect(three.lineage).toEqual(["Bloom filters", "Why several hashes", "Locks"]);
  event = first.finish(three, "The array of bits.", "The door");
  await shows(card(page, three.node_id), "The array of bits.");

  await followUp(card(page, three.node_id), "Can it be opened?");
  const fourth = await event;
  expect(fourth).toMatchObject({ parent_node_id: three.node_id, selected_text: "", question: "Can it be opened?" });
  void first.finish(fourth, "Only by a stored key, or by luck.", "By luck");
  const last = card(page, fourth.node_id);
  await shows(last, "By luck");

  await first.kill();
  await presenceIs(page, "No agent is here");
  await askAbout(last, "by luck", "How much luck?");
  await followUp(last, "And after deleting?");
  const saved = page.locator('.card[data-status="pending"]', { hasText: "Saved. No agent is here." });
  await expect.poll(() => saved.count()).toBe(2);
  await shows(saved, hole.hole_id);

  const second = await sandbox.agent({ name: "codex-mcp-client" });
  const fifth = await second.listen(hole.hole_id);
  expect(fifth).toMatchObject({ question: "How much luck?", saved: true, rehydration: { title: "Bloom filters" } });
  const sixth = await second.finish(fifth, "About one in a hundred.", "The odds");
  expect(sixth).toMatchObject({ question: "And after deleting?", saved: true });
  event = second.finish(sixth, "Use counters instead of bits.", "Counting filters");
  await shows(card(page, fifth.node_id), "About one in a hundred.");
  await shows(card(page, sixth.node_id), "Use counters instead of bits.");

  await button(page, "Done").click();
  expect(await event).toMatchObject({ status: "session_closed", reason: "done" });
  await presenceIs(page, "No agent is here");
  expect(loads).toBe(0);

  const camera = await settled(page);
  await page.reload();
  await shows(card(page, sixth.node_id), "Use counters instead of bits.");
  expect(await settled(page)).toBe(camera);
  await expect.poll(() => tinted(page, "ask")).toContain("by luck");
});

test("signing in: advice without a link, a spent code, and a stale credential", async ({ sandbox, page }) => {
  const { hole_id } = await sandbox.hole();
  const link = await sandbox.link(hole_id);
  const address = link.split("#")[0]!;
  await page.goto(address);
  await shows(page, `rabbitholectl resume ${hole_id}`);

  await page.goto(link);
  await shows(page, "never gives a false negative");
  expect(page.url()).toBe(address);

  await page.goto("about:blank");
  await page.goto(link);
  await shows(page, "never gives a false negative");

  await page.evaluate(() => localStorage.setItem("rabbithole.credential", '"stale"'));
  await page.reload();
  await shows(page, "Sign in from your terminal");
  await page.goto("about:blank");
  await page.goto(await sandbox.link(hole_id));
  await presenceIs(page, "No agent is here");
});
