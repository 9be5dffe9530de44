import { nextRequest, pass, requests, Socket } from "./fake-browser";
import { expect, onTestFinished, test } from "vitest";
import { credential } from "../api/credential";
import type { Node } from "../api/types";
import { node, outline } from "../model/examples";
import { Daemon } from "./daemon";
import { HoleFeed } from "./hole-feed";

const RETRY_MS = 1500;
const OUTLINE = "GET /holes/hole";

/** Cards that have their places, so that the model has none to send. */
const card = (id: string, more: Partial<Node> = {}) => node(id, { rect: { x: 0, y: 0, w: 400, h: 300 }, ...more });
const titled = (title: string) => card("root", { title });
const titleIn = (feed: HoleFeed) => feed.model.value?.root?.title;

const watchFrom = (seq: number) => Socket.latest.receive({ type: "watching", hole_id: "hole", seq });
const change = (seq: number, to: Node) => Socket.latest.receive({ type: "change", seq, change: { type: "node", node: to } });

function startFeed(): HoleFeed {
  credential.value = "secret";
  const feed = new HoleFeed(new Daemon(), "hole");
  onTestFinished(() => feed.close());
  Socket.latest.open();
  return feed;
}

async function sendOutline(seq: number, ...nodes: Node[]): Promise<void> {
  const request = await nextRequest();
  expect(request.line).toBe(OUTLINE);
  await request.reply(outline(nodes, seq));
}

/** The first outline is followed by a request for the body of the card that the hole opens on. */
async function sendOpening(seq: number, ...nodes: Node[]): Promise<void> {
  await sendOutline(seq, ...nodes);
  await (await nextRequest()).reply({ seq, bodies: { root: "Text" } });
}

async function feedAt(seq: number): Promise<HoleFeed> {
  const feed = startFeed();
  watchFrom(seq);
  await sendOpening(seq, titled("First"));
  return feed;
}

test("a hole opens with its first card's text, and then follows the socket with no more requests", async () => {
  const feed = await feedAt(5);
  expect(feed.model.value?.root?.body.value).toBe("Text");
  change(6, titled("Second"));
  await pass();
  expect([titleIn(feed), requests]).toEqual(["Second", []]);
});

test("of the changes that overtake the outline, only those that it lacks are applied", async () => {
  const feed = startFeed();
  watchFrom(4);
  change(5, titled("Stale"));
  change(7, card("new"));
  await sendOpening(6, titled("Outline"));
  expect([titleIn(feed), feed.model.value?.card("new")?.id]).toEqual(["Outline", "new"]);
});

test("an outline older than the start of the watch is fetched again", async () => {
  const feed = startFeed();
  watchFrom(8);
  await sendOpening(5, titled("Old"));
  await sendOutline(8, titled("New"));
  expect([titleIn(feed), requests]).toEqual(["New", []]);
});

test("what the socket sends before it confirms this hole is ignored", async () => {
  const feed = startFeed();
  await sendOpening(5, titled("Ours"));
  change(9, titled("Another hole's"));
  expect(titleIn(feed)).toBe("Ours");
});

test.for([
  ["changes were missed", 9],
  ["a backup was restored", 2],
] as const)("after a reconnection in which %s, the same cards catch up", async ([, seq]) => {
  const feed = await feedAt(5);
  const { root } = feed.model.value!;
  Socket.latest.close();
  await pass(RETRY_MS);
  Socket.latest.open();
  watchFrom(seq);
  await sendOutline(seq, titled("Caught up"));
  expect(root?.title).toBe("Caught up");
  change(seq + 1, titled("Onward"));
  expect(root?.title).toBe("Onward");
});

test("a reconnection that missed nothing fetches nothing, and nobody is here while it is lost", async () => {
  const feed = await feedAt(5);
  const agents = [{ id: "ada", name: "Codex", activity: "listening", silent: false, every_hole: false } as const];
  Socket.latest.receive({ type: "presence", agents });
  expect(feed.agents.value).toEqual(agents);
  Socket.latest.close();
  expect(feed.agents.value).toEqual([]);
  await pass(RETRY_MS);
  Socket.latest.open();
  watchFrom(5);
  await pass();
  expect(requests).toEqual([]);
});

test("a hole that could not be loaded is tried again", async () => {
  const feed = startFeed();
  await (await nextRequest()).drop();
  expect(feed.failure.value?.code).toBe("unreachable");
  await pass(RETRY_MS);
  await sendOpening(1, titled("At last"));
  expect([titleIn(feed), feed.failure.value]).toEqual(["At last", undefined]);
});

test("a hole that is not found is tried again only when something happens to it", async () => {
  const feed = startFeed();
  watchFrom(1);
  await (await nextRequest()).refuse("not_found");
  await pass(RETRY_MS);
  expect(requests).toEqual([]);
  change(2, titled("Restored"));
  await sendOpening(2, titled("Restored"));
  expect(titleIn(feed)).toBe("Restored");
});

test("a write shows at once, outlasts older news, and is taken back if it is refused", async () => {
  const feed = await feedAt(5);
  feed.model.value?.write({ type: "patch", nodeId: "root", body: { title: "Mine" } });
  expect(titleIn(feed)).toBe("Mine");
  change(6, titled("Theirs"));
  expect(titleIn(feed)).toBe("Mine");
  await (await nextRequest()).refuse("invalid");
  await sendOutline(6, titled("Theirs"));
  expect(titleIn(feed)).toBe("Theirs");
});

test("a feed that is closed while it loads makes no model", async () => {
  const feed = startFeed();
  feed.close();
  await sendOpening(1, titled("Late"));
  expect(feed.model.value).toBeUndefined();
});
