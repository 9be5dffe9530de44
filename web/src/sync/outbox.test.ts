import { nextRequest, pass, requests, tabs } from "./fake-browser";
import { expect, test, vi } from "vitest";
import type { Write } from "../model/writes";
import { loadImage, storeImage } from "./image-store";
import { Outbox } from "./outbox";

const RETRY_MS = 2000;

const ask = (id: string, attachments?: string[]): Write => ({ type: "ask", nodeId: id, body: { question: `${id}?`, attachments } });
const stored = () => Object.keys(localStorage);

function outboxWith(...writes: Write[]): Outbox {
  const outbox = new Outbox();
  outbox.onDropped = vi.fn();
  for (const write of writes) outbox.add("hole", write);
  return outbox;
}

function warnsOnLeaving(): boolean {
  return !tabs.dispatchEvent(new Event("beforeunload", { cancelable: true }));
}

test("writes go one at a time and in order, and each is stored until it is acknowledged", async () => {
  const outbox = outboxWith(ask("a"), { type: "stop", nodeId: "a" });
  const first = await nextRequest();
  expect([first.line, first.body]).toEqual(["POST /holes/hole/asks", { id: "a", question: "a?" }]);
  expect([requests.length, stored().length]).toEqual([0, 2]);
  await first.reply();
  expect(stored()).toHaveLength(1);
  const second = await nextRequest();
  expect(second.line).toBe("POST /holes/hole/nodes/a/stop");
  await second.reply();
  expect([outbox.held.value, stored()]).toEqual([[], []]);
});

test.for(["unreachable", "restarting", "storage", "unauthorized"] as const)("a write is held and sent again after: %s", async (code) => {
  const outbox = outboxWith(ask("a"), ask("b"));
  const first = await nextRequest();
  await (code === "unreachable" ? first.drop() : first.refuse(code));
  expect(outbox.obstacle.value).toContain(code === "unreachable" ? "not answering" : code);
  expect(requests).toEqual([]);

  await pass(RETRY_MS);
  const again = await nextRequest();
  expect(again.body).toEqual(first.body);
  await again.reply();
  await (await nextRequest()).reply();
  expect([outbox.held.value, outbox.obstacle.value]).toEqual([[], undefined]);
});

test("the next visit sends what a closed tab left, in order", async () => {
  // In storage, the later write comes first.
  for (const [id, at] of [["b", 2], ["a", 1]] as const) {
    localStorage.setItem(`rabbithole.outbox.${id}`, JSON.stringify({ id, holeId: "hole", at, write: ask(id) }));
  }
  void new Outbox().flush();
  const first = await nextRequest();
  await first.reply();
  expect([first.body, (await nextRequest()).body]).toMatchObject([{ id: "a" }, { id: "b" }]);
});

test("a tab does not send a write that another tab is sending, or has sent", async () => {
  const other = new Outbox();
  outboxWith(ask("a"));
  const [key] = stored();
  const tellOtherTabs = () => tabs.dispatchEvent(Object.assign(new Event("storage"), { key }));
  tellOtherTabs();
  expect(other.held.value).toHaveLength(1);
  await pass(RETRY_MS);
  expect(requests).toHaveLength(1);

  const replied = (await nextRequest()).reply();
  localStorage.removeItem(key!);
  tellOtherTabs();
  await replied;
  await pass(RETRY_MS);
  expect([requests, other.held.value]).toEqual([[], []]);
});

test("a refused ask keeps its words, is not tried again, and holds up nothing", async () => {
  const outbox = outboxWith(ask("a"), ask("b"));
  await (await nextRequest()).refuse("not_found", "No such card.");
  await (await nextRequest()).reply();
  await pass(RETRY_MS);
  expect(requests).toEqual([]);
  expect(new Outbox().held.value).toMatchObject([{ write: { body: { question: "a?" } }, refusal: "No such card." }]);
  outbox.discard(outbox.held.value[0]!);
  expect(stored()).toEqual([]);
});

test("a refused edit of a note is sent as a new note, and the person is told", async () => {
  const outbox = outboxWith({ type: "patch", nodeId: "gone", body: { content: "A better thought" } });
  await (await nextRequest()).refuse("not_found");
  const note = await nextRequest();
  expect([note.line, note.body]).toEqual(["POST /holes/hole/nodes", { id: expect.any(String), content: "A better thought" }]);
  expect(outbox.onDropped).toHaveBeenCalledExactlyOnceWith(expect.anything(), expect.stringContaining("kept as a new one"));
});

test("a refused edit of an answer is kept as a note too, with the daemon's reason", async () => {
  const outbox = outboxWith({ type: "rewrite", nodeId: "busy", body: { id: "edit", content: "Corrected" } });
  await (await nextRequest()).refuse("conflict", "It is being answered.");
  const note = await nextRequest();
  expect([note.line, note.body]).toEqual(["POST /holes/hole/nodes", { id: expect.any(String), content: "Corrected" }]);
  expect(outbox.onDropped).toHaveBeenCalledExactlyOnceWith(expect.anything(), expect.stringContaining("It is being answered."));
});

test("any other refused change is dropped, with the daemon's reason", async () => {
  const outbox = outboxWith({ type: "remove", nodeId: "gone" });
  await (await nextRequest()).refuse("not_found", "No such card.");
  expect(stored()).toEqual([]);
  expect(outbox.onDropped).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ holeId: "hole" }), "No such card.");
});

test("an ask's image goes before it, and is kept until the ask is acknowledged", async () => {
  const image = new Blob(["pixels"]);
  await storeImage("a.png", image);
  outboxWith(ask("a", ["a.png"]));
  const upload = await nextRequest();
  expect([upload.line, upload.body, requests]).toEqual(["PUT /holes/hole/assets/a.png", image, []]);
  await upload.reply();
  expect(await loadImage("a.png")).toBe(image);
  await (await nextRequest()).reply();
  expect(await loadImage("a.png")).toBeUndefined();
});

test("a write that the browser cannot store is still sent, and until then leaving the page warns", async () => {
  Object.getPrototypeOf(localStorage).setItem = () => {
    throw new Error("The quota is used up.");
  };
  outboxWith(ask("a"));
  expect(warnsOnLeaving()).toBe(true);
  await (await nextRequest()).reply();
  expect(warnsOnLeaving()).toBe(false);
});

test("first positions are sent but not stored", async () => {
  outboxWith({ type: "layout", body: { cards: [], only_unplaced: true } });
  expect([(await nextRequest()).line, stored()]).toEqual(["PUT /holes/hole/layout", []]);
});

test("discarding a hole's writes waits for the one on its way, and leaves other holes' alone", async () => {
  const outbox = outboxWith(ask("a"));
  outbox.add("other", ask("b"));
  const onItsWay = await nextRequest();
  const discarding = outbox.discardAll("hole");
  await pass();
  expect(stored()).toHaveLength(2);
  await onItsWay.drop();
  expect(await discarding).toEqual([ask("a")]);
  expect(outbox.held.value).toMatchObject([{ holeId: "other" }]);
});
