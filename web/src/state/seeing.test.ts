// Going somewhere means seeing it, and no card ends up under another.
import "./fake-window";
import { expect, onTestFinished, test } from "vitest";
import type { Node, Rect } from "../api/types";
import { askAgain } from "../model/asks";
import { type Card, DEFAULT_SIZES } from "../model/card";
import { node } from "../model/examples";
import { visibleRect } from "../model/layout/camera";
import { departureY } from "../model/layout/edges";
import { addCard, covered, grownOneByOne, nodesOf, seeded, session } from "../model/layout/examples";
import { contains } from "../model/layout/geometry";
import { OPEN_BOX_MARK } from "./boxes";
import { openStores } from "./stores";

function open(nodes: Node[] = nodesOf(1, () => 0)) {
  const model = grownOneByOne(nodes);
  const { stores, close } = openStores(model);
  onTestFinished(close);
  const { sender, selection, viewport } = stores;
  return {
    ...stores,
    root: model.root!,
    card: (id: string) => model.card(id)!,
    places: () => new Map(model.shown.peek().map(({ id, rect }) => [id, rect])),
    /** About words that are `y` down the card. */
    ask(parent: Card, y = 0): Card {
      selection.setCurrent(parent);
      parent.markBoxes.value = new Map([[OPEN_BOX_MARK, { x: 0, y, width: 100, height: 20 }]]);
      sender.ask({ parent, passage: { nodeId: parent.id, selectedText: "words", anchor: { start: y, end: y + 5, exact: "", prefix: "", suffix: "" } } }, { question: "Why?" });
      return parent.children.at(-1)!;
    },
    /** Whether the whole width of a rect's top is on screen. */
    sees({ x, y, w }: Rect): boolean {
      const view = visibleRect(viewport.resting, viewport.screen.peek());
      return contains(view, { x, y }) && contains(view, { x: x + w, y: y + 40 });
    },
  };
}

test.for(["the document", "an answer in a crowd"])("each of 30 answers about %s is on screen with its words", (about) => {
  const { model, root, card, ask, sees, viewport, selection, navigation } = open(nodesOf(about === "the document" ? 1 : 40, session(1)));
  const parent = about === "the document" ? root : card("5");
  navigation.visit(parent);
  for (let count = 0; count < 30; count++) {
    const answer = ask(parent, (count * 83) % 600);
    const words = { ...parent.box, y: departureY(parent, OPEN_BOX_MARK) - 20 };
    expect([sees(answer.box), sees(words), selection.current.peek(), selection.walked.peek()]).toEqual([true, true, parent, answer]);
    expect(viewport.resting.scale).toBeGreaterThanOrEqual(0.7);
  }
  expect(covered(model)).toEqual([]);
});

test("seven asks of one document move no earlier answer", () => {
  const { root, ask } = open();
  const answers = Array.from({ length: 7 }, (_, count) => ask(root, count * 80)).map((answer) => [answer, answer.node.rect] as const);
  for (const [answer, first] of answers) expect(answer.rect).toEqual(first);
});

test("the next unread is the newest answer, and then the oldest card that came unasked", () => {
  const unread = (id: string, kind: Node["kind"]) => node(id, { parent_id: "root", kind, unread: true });
  const { navigation, selection } = open([node("root"), unread("a", "document"), unread("b", "answer"), unread("c", "answer"), unread("d", "document")]);
  const order = Array.from({ length: 4 }, () => {
    navigation.visitUnread();
    return selection.current.peek()?.id;
  });
  expect(order).toEqual(["c", "b", "a", "d"]);
});

test("after a Tidy, Back finds each card at the place on the screen where it was left", () => {
  const { card, navigation, edits, selection, viewport } = open(nodesOf(15, session(1)));
  const onScreen = ({ box }: Card) => [box.x * viewport.resting.scale + viewport.resting.x, box.y * viewport.resting.scale + viewport.resting.y];
  const visited = ["4", "14", "9"].map((id) => {
    navigation.visit(card(id));
    return [id, onScreen(card(id))] as const;
  });
  edits.tidy();
  for (const [id, [x, y]] of visited.slice(0, -1).toReversed()) {
    history.back();
    expect([selection.current.peek()?.id, onScreen(card(id))]).toEqual([id, [expect.closeTo(x!), expect.closeTo(y!)]]);
  }
});

test("Back expands what hides its card, and shows the document if the card has gone", () => {
  const { model, root, card, navigation, edits, selection, sees } = open(nodesOf(8, (index) => index - 1));
  for (const id of ["7", "5", "1"]) navigation.visit(card(id));
  edits.toggleCollapsed(card("1"));
  history.back();
  expect([selection.current.peek()?.id, model.shown.peek().length, sees(card("5").box)]).toEqual(["5", 8, true]);
  edits.deleteCard(card("5"));
  history.back();
  expect([selection.current.peek(), sees(root.box)]).toEqual([root, true]);
});

test("on the canvas, the current card is never one that is folded away", () => {
  const { model, card, navigation, selection } = open(nodesOf(4, (index) => index - 1));
  navigation.visit(card("3"));
  model.setCollapsed(card("1"), true);
  expect(selection.current.peek()?.id).toBe("1");
  navigation.visit(card("3"), { mode: "reader" });
  expect(selection.current.peek()?.id).toBe("3");
});

test("undoing a move takes the place back from a newer answer", () => {
  const { model, root, ask, edits } = open();
  const first = ask(root);
  const home = first.rect!;
  edits.moveCard(first, { ...home, x: 3000 });
  expect(ask(root).rect).toEqual(home);
  edits.undo();
  expect([first.rect, covered(model)]).toEqual([home, []]);
});

test("undoing a Tidy puts the cards made since beside their parents", () => {
  const { model, card, ask, edits, places } = open(nodesOf(15, session(2)));
  const before = places();
  edits.tidy();
  const newer = ask(card("14"));
  edits.undo();
  expect([[...places()].filter(([id]) => id !== newer.id), covered(model)]).toEqual([[...before], []]);
  expect(Math.hypot(newer.box.x - card("14").box.x, newer.box.y - card("14").box.y)).toBeLessThan(1300);
});

test("a card that is widened slides its row along, and undoing that slides it back", () => {
  const { model, root, card, edits, places } = open(nodesOf(3, (index) => index - 1));
  const before = places();
  edits.moveCard(root, { ...root.rect!, w: 940 });
  expect([card("1").box, card("2").box, covered(model)]).toMatchObject([{ x: 1036, y: 0 }, { x: 1592, y: 0 }, []]);
  edits.undo();
  expect(places()).toEqual(before);
});

test("undo after a collapse expands the card, and leaves what came before", () => {
  const { card, edits } = open(nodesOf(3, (index) => index - 1));
  edits.moveCard(card("2"), { ...card("2").rect!, y: 900 });
  edits.toggleCollapsed(card("1"));
  edits.undo();
  expect([card("1").node.collapsed, card("2").box.y]).toEqual([false, 900]);
});

test("a card that is expanded stays where it is, and one that is restored comes into view", () => {
  const { model, card, edits, navigation, sees } = open(nodesOf(30, session(3)));
  const top = model.root!.children[0]!;
  edits.toggleCollapsed(top);
  edits.tidy();
  const place = top.rect;
  edits.toggleCollapsed(top);
  expect([top.rect, covered(model)]).toEqual([place, []]);
  const last = card("29");
  edits.deleteCard(last);
  navigation.visit(top);
  edits.undo();
  expect(sees(last.box)).toBe(true);
});

test("a short answer keeps its room for a long one", () => {
  const { model, root, card, ask, edits } = open(nodesOf(2, () => 0));
  const short = card("1");
  short.measured(150);
  for (let count = 0; count < 3; count++) ask(root, 200);
  expect(short.hugsText).toBe(true);
  edits.moveCard(short, { ...short.rect!, h: 151 });
  ask(root, 200);
  askAgain(model, short);
  expect([short.rect?.h, covered(model)]).toEqual([DEFAULT_SIZES.answer.h, []]);
});

test.for([1, 2, 3, 4])("whatever is done and undone, no card covers another (seed %i)", (seed) => {
  const { model, ask, edits } = open(nodesOf(10, session(seed)));
  const random = seeded(seed);
  const steps: ((card: Card, step: number) => void)[] = [
    (card) => ask(card, random(500)),
    (card, step) => addCard(model, node(`added ${step}`, { parent_id: card.id })),
    (card, step) => edits.moveCard(card, { ...card.rect!, x: 1e5 * (step + 1) }),
    (card) => edits.moveCard(card, { ...card.rect!, w: 260 + random(900), h: 140 + random(900) }),
    (card) => edits.toggleCollapsed(card),
    (card) => card.parent && edits.deleteCard(card),
    () => edits.tidy(),
    () => edits.undo(),
    () => edits.undo(),
  ];
  for (let step = 0; step < 300; step++) {
    const [shown, kind] = [model.shown.peek(), random(steps.length)];
    steps[kind]!(shown[random(shown.length)]!, step);
    expect(covered(model), `step ${step}, of kind ${kind}`).toEqual([]);
  }
});
