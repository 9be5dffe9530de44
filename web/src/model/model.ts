import { batch, computed, signal, untracked } from "@preact/signals";
import type { Bodies, Change, Node, NodePatch, Outline, Placement, Rect } from "../api/types";
import { BodyLoader } from "./bodies";
import { Card, walk } from "./card";
import { placeNewCards, type Places } from "./layout/arrange";
import { makeRoom, makeWay } from "./layout/moves";
import { type HoleLink, IS_LIVE } from "./link";
import { askChangeOf, type HeldWrite, isCreation, patched, provisionalNode, withHeldTexts, type Write } from "./writes";

/** Cards that arrive in a burst are placed together. */
const PLACING_DELAY_MS = 20;

/** One hole: what the daemon has said, with the person's unacknowledged writes laid over it. */
export class HoleModel {
  readonly id: string;
  readonly link: HoleLink;
  readonly hole;
  readonly assets;
  readonly resumePrompt = signal("");
  readonly storedView: unknown;
  readonly bodies: BodyLoader;
  /** Counts changes to anything that the canvas paints. */
  readonly paintVersion = signal(0);

  readonly #cards = new Map<string, Card>();
  /** Deleted in this tab, by the card at the top, so that undoing needs no round trip. */
  readonly #trash = new Map<string, Card[]>();
  readonly #treeVersion = signal(0);
  readonly #nodesVersion = signal(0);
  readonly #stopFollowingOutbox: () => void;
  #refused: readonly HeldWrite[] = [];
  #withUnsent: Card[] = [];
  #placing: ReturnType<typeof setTimeout> | undefined;

  /** The documents first, then the cards that float free. */
  readonly roots = computed(() => {
    void this.#treeVersion.value;
    const rank = (card: Card) => (card === this.root ? 0 : this.isDocument(card) ? 1 : 2);
    return untracked(() => [...this.#cards.values()].filter((card) => !card.parent).toSorted((a, b) => rank(a) - rank(b)));
  });

  /** The root, then those added later. */
  readonly documents = computed(() => {
    const roots = this.roots.value;
    return untracked(() => roots.filter((card) => this.isDocument(card)));
  });

  readonly folders = computed(() => this.documents.value.filter(({ node }) => node.document?.folder));

  /** The cards on the canvas, parents first: all but margin notes and those under a collapsed card. */
  readonly shown = computed(() => {
    const roots = this.roots.value;
    return untracked(() => walk(roots, (card) => card.shownChildren));
  });

  readonly unread = this.#cardsWhere((node) => node.unread);
  readonly waiting = this.#cardsWhere((node) => node.ask?.state === "queued");

  /** `fetched` are the bodies that came with the outline. */
  constructor(outline: Outline, link: HoleLink, fetched?: Bodies) {
    this.id = outline.hole.hole_id;
    this.hole = signal(outline.hole);
    this.assets = signal(outline.assets);
    this.storedView = outline.view;
    this.link = link;
    this.bodies = new BodyLoader(async (ids) => withHeldTexts(await link.bodies(ids), link.held.peek()));
    this.reload(outline);
    if (fetched) this.bodies.adopt(fetched, (id) => this.card(id));
    this.#stopFollowingOutbox = link.held.subscribe(() => batch(() => this.#applyHeld()));
  }

  dispose(): void {
    this.#stopFollowingOutbox();
    clearTimeout(this.#placing);
  }

  get root(): Card | undefined {
    return this.#cards.get(this.hole.peek().root_id);
  }

  card(id: string | undefined): Card | undefined {
    return id === undefined ? undefined : this.#cards.get(id);
  }

  /** A card that an agent adds unasked has the same kind, but is not one. */
  isDocument(card: Card): boolean {
    return card === this.root || card.node.document !== undefined;
  }

  /** Whether a card is still in the hole. Whoever asks is told when that may have changed. */
  has(card: Card): boolean {
    void this.#treeVersion.value;
    return this.#cards.get(card.id) === card;
  }

  repaint(): void {
    this.paintVersion.value = this.paintVersion.peek() + 1;
  }

  /** The link takes it, and has it shown at once. */
  write(write: Write): void {
    this.link.write(write);
  }

  /** For a link that has nowhere to send a write, and so does not hold it. */
  applyForGood(write: Write): void {
    batch(() => this.#applyWrite(write));
  }

  /** A folder's file is no card until it is opened. */
  async reach(id: string): Promise<Card | undefined> {
    if (IS_LIVE && !this.card(id) && this.folders.peek().length > 0) await this.link.openFile({ node_id: id }).catch(() => undefined);
    return this.card(id);
  }

  /** Takes a card ahead of the change that announces it. */
  adopt(node: Node | undefined): void {
    if (node && !this.#cards.has(node.id)) batch(() => this.#put(node));
  }

  markRead(card: Card): void {
    if (card.node.unread) this.write({ type: "patch", nodeId: card.id, body: { unread: false } });
  }

  /** Returns the former places of the cards that had to give way. */
  setCollapsed(card: Card, collapsed: boolean): Places {
    const { footprint } = card;
    this.write({ type: "patch", nodeId: card.id, body: { collapsed } });
    if (collapsed) return new Map();
    const moved = makeRoom(this, card.children);
    const shoved = makeWay(this, card, footprint);
    placeNewCards(this);
    return new Map([...shoved, ...moved]);
  }

  /** Catches up after a gap. Cards keep their identity, so nothing on screen is rebuilt. */
  reload(outline: Outline): void {
    batch(() => {
      this.hole.value = outline.hole;
      this.assets.value = outline.assets;
      this.resumePrompt.value = outline.resume_prompt;
      const kept = new Set(outline.nodes.map((node) => node.id));
      for (const { write } of this.link.held.peek()) if (isCreation(write)) kept.add(write.nodeId);
      for (const card of this.#cards.values()) {
        if (!kept.has(card.id)) this.#drop(card);
        // Chunks and refused edits leave the revision as it was.
        else if (card.node.status === "pending" || card.node.kind === "note") this.bodies.invalidate(card);
      }
      // The rest of the page hears of these once, not once for each.
      for (const node of outline.nodes) this.#merge(node, node.rect);
      this.#treeChanged();
      this.#nodesChanged();
      this.#applyHeld();
    });
    placeNewCards(this);
  }

  apply(change: Change, seq: number): void {
    if (change.type === "chunk") {
      const card = this.card(change.node_id);
      if (card) this.bodies.append(card, { seq, text: change.text });
      return;
    }
    batch(() => {
      if (change.type === "node") this.#put(change.node);
      if (change.type === "removed") for (const id of change.node_ids) this.#drop(this.card(id));
      if (change.type === "layout") this.#move(change.cards);
      if (change.type === "hole") this.hole.value = change.hole;
      if (change.type === "assets") this.assets.value = { ...this.assets.peek(), ...change.assets };
      this.#applyHeld();
    });
  }

  #cardsWhere(test: (node: Node) => boolean) {
    return computed(() => {
      void this.#nodesVersion.value;
      return untracked(() => [...this.#cards.values()].filter((card) => test(card.node)));
    });
  }

  #applyHeld(): void {
    const held = this.link.held.peek();
    for (const { id, write } of this.#refused) {
      const card = isCreation(write) ? this.card(write.nodeId) : undefined;
      if (card?.isProvisional && !held.some((other) => other.id === id)) this.#drop(card);
    }
    this.#refused = held.filter(({ refusal }) => refusal);
    const rewritten = this.#withUnsent.filter((card) => card.unsent.peek() === "rewrite");
    for (const card of this.#withUnsent.splice(0)) card.unsent.value = undefined;
    for (const { write } of held) this.#applyWrite(write);
    // It may have been refused, which leaves the revision as it was.
    for (const card of rewritten) if (!card.unsent.peek()) this.bodies.invalidate(card);
  }

  #applyWrite(write: Write): void {
    const card = "nodeId" in write ? this.card(write.nodeId) : undefined;
    if (isCreation(write) && !card) {
      this.#put(provisionalNode(write)).body.value = write.type === "ask" ? "" : write.body.content;
    }
    if (card && askChangeOf(write)) {
      card.unsent.value = askChangeOf(write);
      this.#withUnsent.push(card);
    }
    if (write.type === "patch" && card) this.#patch(card, write.body);
    if (write.type === "rewrite" && card && card.node.status !== "pending") card.body.value = write.body.content;
    if (write.type === "layout" && !write.body.only_unplaced) this.#move(write.body.cards);
    if (write.type === "rename") this.hole.value = { ...this.hole.peek(), title: write.body.title };
    if (write.type === "remove" && card) {
      const branch = walk([card]);
      this.#trash.set(card.id, branch);
      for (const each of branch.toReversed()) this.#drop(each);
    }
    if (write.type === "restore" && !card) {
      for (const each of this.#trash.get(write.nodeId) ?? []) {
        this.#cards.set(each.id, each);
        this.#put(each.node, each.rect);
        this.bodies.invalidate(each);
      }
      this.#treeChanged();
    }
  }

  #patch(card: Card, patch: NodePatch): void {
    if (patch.content !== undefined) card.body.value = patch.content;
    this.#put(patched(card.node, patch), card.rect);
  }

  #put(node: Node, rect = node.rect): Card {
    if (this.#merge(node, rect)) this.#treeChanged();
    this.#nodesChanged();
    return this.#cards.get(node.id)!;
  }

  /** Returns whether the shape of the tree changed. */
  #merge(node: Node, rect: Rect | undefined): boolean {
    let card = this.#cards.get(node.id);
    const before = card?.node;
    if (card) {
      card.node = node;
      if (rect && !card.gripped) card.rect = rect;
      if (before?.revision !== node.revision) this.bodies.invalidate(card);
    } else {
      card = new Card(node);
      this.#cards.set(node.id, card);
    }
    const parent = this.card(node.parent_id);
    const moved = card.parent !== parent;
    card.attachTo(parent);
    return moved || before?.collapsed !== node.collapsed || before.docked !== node.docked || before.kind !== node.kind;
  }

  #drop(card: Card | undefined): void {
    if (!card) return;
    this.#cards.delete(card.id);
    // Only unsent asks and notes outlive their parent. They float free rather than vanish.
    for (const child of card.children.toReversed()) child.attachTo(undefined);
    card.attachTo(undefined);
    this.#treeChanged();
    this.#nodesChanged();
  }

  #move(placements: readonly Placement[]): void {
    for (const { id, rect } of placements) {
      const card = this.card(id);
      if (card && !card.gripped) card.rect = rect;
    }
    this.repaint();
  }

  #nodesChanged(): void {
    this.#nodesVersion.value = this.#nodesVersion.peek() + 1;
    this.repaint();
  }

  #treeChanged(): void {
    this.#treeVersion.value = this.#treeVersion.peek() + 1;
    this.#placing ??= setTimeout(() => {
      this.#placing = undefined;
      placeNewCards(this);
    }, PLACING_DELAY_MS);
  }
}
