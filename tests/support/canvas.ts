// Using the page as a person does.

import type { Locator, Page } from "playwright-core";
import { dragOver } from "./document.ts";
import type { Sandbox } from "./sandbox.ts";

export const LESSON = `# Bloom filters

A Bloom filter answers one question with a fixed array of bits.

To insert a key, compute several hashes and set the bit for each.

A false positive is possible, but a false negative is not.`;

/** A card, on the canvas or in the reader. */
export const card = (page: Page, id: string) => page.locator(`article[data-card="${id}"]`);
export const askBox = (page: Page) => page.getByRole("dialog", { name: "Ask about this" });
export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });
export const currentCard = (page: Page) =>
  page.locator('article[data-card][aria-current="true"]').first().getAttribute("data-card");

/** Resolves once the words are on show. */
export const shows = (within: Page | Locator, words: string | RegExp) => within.getByText(words).first().waitFor();

/** Signs in and opens a hole. Returns its root card. */
export async function visit(sandbox: Sandbox, page: Page, hole: { hole_id: string; root_id: string }) {
  await page.goto(await sandbox.link(hole.hole_id));
  const root = card(page, hole.root_id);
  await root.locator(".doc-section").first().waitFor();
  return root;
}

/** Makes a hole and opens it. */
export async function openHole(sandbox: Sandbox, page: Page, content = LESSON) {
  const hole = await sandbox.hole(content);
  return { hole, id: hole.hole_id as string, root: await visit(sandbox, page, hole) };
}

/** Adds a finished card, as an agent would. Returns its id. */
export async function addCard(sandbox: Sandbox, holeId: string, title: string, more = {}): Promise<string> {
  const agent = { shim_id: "seed", name: "Claude Code" };
  return (
    await sandbox.api("POST", `/holes/${holeId}/nodes`, { title, content: `All about ${title}.`, agent, ...more })
  ).node_id;
}

export async function nodesOf(sandbox: Sandbox, holeId: string) {
  return (await sandbox.api("GET", `/holes/${holeId}`)).nodes;
}

/** Resolves to the camera's transform once it has stopped changing. */
export function settled(page: Page) {
  return page.evaluate(async () => {
    let last: string | undefined;
    for (let still = 0; still < 3;) {
      await new Promise(requestAnimationFrame);
      const now = document.querySelector<HTMLElement>(".canvas-world")?.style.transform;
      still = now === last ? still + 1 : 0;
      last = now;
    }
    return last;
  });
}

/** Selects words with the real mouse, and waits for the ask box. */
export async function select(from: Locator, words: string) {
  await shows(from.locator(".doc"), words);
  await settled(from.page());
  await dragOver(from.locator(".doc"), words);
  await askBox(from.page()).waitFor();
}

export async function askAbout(from: Locator, words: string, question: string) {
  await select(from, words);
  await from.page().keyboard.type(question);
  await from.page().keyboard.press("Enter");
}

export async function followUp(on: Locator, question: string) {
  const field = on.getByRole("textbox", { name: "Ask a follow-up" });
  await field.fill(question);
  await field.press("Enter");
}

export async function chooseFromMenu(of: Locator, item: string) {
  await settled(of.page());
  await button(of, "Card menu").click();
  await of.page().getByRole("menuitem", { name: item, exact: true }).click();
}

export async function presenceIs(page: Page, text: string) {
  await page.locator(".presence").getByText(text, { exact: true }).waitFor();
}

/** Drags with the real mouse from a point inside an element. */
export async function drag(handle: Locator, dx: number, dy: number) {
  const { mouse } = handle.page();
  await settled(handle.page());
  const box = (await handle.boundingBox())!;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x + dx, y + dy, { steps: 3 });
  await mouse.up();
}

/** The titles of any two placed cards that cover each other. */
export function overlapping(nodes: { title: string; rect?: { x: number; y: number; w: number; h: number } }[]) {
  return nodes.flatMap(({ title, rect: a }, index) =>
    nodes
      .slice(index + 1)
      .filter(({ rect: b }) => a && b && a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h)
      .map((other) => [title, other.title]),
  );
}
