// Each branch gets a rectangle of its own beside its parent. A few ways of packing them are tried against the screen.

import type { Point, Size } from "./geometry";
import { COLUMN_GAP, ROW_GAP, type Side } from "./placement";

/** A plainer layout is kept if it fits at this scale, or unless a more intricate one is this much larger. */
const AMPLE_SCALE = 0.5;
const WORTHWHILE_GAIN = 1.12;
/** How tall a column may be, as multiples of the height that the cards would need if packed solid. */
const COLUMN_HEIGHTS = [Infinity, 2.8, 2.2, 1.8, 1.5, 1.25, 1];
/** Within a branch, a column of six cards is left whole. */
const UNBROKEN_HEIGHT = 3400;
/** How many cards of a trail may stand in a row, and how many must be left over to start another. */
const ROW_LENGTH = { least: 4, most: 200, leftOver: 3 };

export interface Forest<T> {
  /** The roots. Each group starts a new column. */
  groups: readonly (readonly T[])[];
  children: (item: T) => readonly T[];
  size: (item: T) => Size;
}

interface Tree<T> {
  item: T;
  size: Size;
  children: Tree<T>[];
  /** The number of cards on its longest trail. */
  depth: number;
}

/** A card with its branches, or with no card the rows of one branch. Its `x` runs outward from the parent's card. */
interface Block<T> extends Point, Size {
  tree: Tree<T> | undefined;
  right: Block<T>[];
  left: Block<T>[];
  card: Point;
}

/** Places that cover nothing and suit a screen of this shape, with the first root's top left at `origin`. */
export function tidy<T>(forest: Forest<T>, origin: Point, screen: Size): Map<T, Point> {
  const { groups, all } = grow(forest);
  const area = all.reduce((sum, { size }) => sum + (size.w + COLUMN_GAP) * (size.h + ROW_GAP), 0);
  const solidHeight = Math.sqrt((area * screen.h) / screen.w);
  const deepest = groups.flat().reduce((most, { depth }) => Math.max(most, depth), 0);

  let best: { blocks: Block<T>[][]; height: number; sides: number; scale: number } | undefined;
  for (const length of rowLengths(all.length, deepest, screen)) {
    const blocks = groups.map((roots) => roots.map((root) => rootBlock(root, length)));
    for (const height of COLUMN_HEIGHTS.map((times) => times * solidHeight)) {
      // Edges to a second column pass under the first, so the left side is used before that.
      for (const sides of height === Infinity ? [1, 2] : [2]) {
        if (best && best.scale >= AMPLE_SCALE) break;
        const { w, h } = pack(blocks, height, sides);
        const scale = Math.min(screen.w / w, screen.h / h);
        if (!best || scale > best.scale * WORTHWHILE_GAIN) best = { blocks, height, sides, scale };
      }
    }
  }

  const positions = new Map<T, Point>();
  const roots = best?.blocks.flat() ?? [];
  const [first] = roots;
  if (!best || !first) return positions;
  pack(best.blocks, best.height, best.sides);
  const corner = { x: origin.x - first.card.x, y: origin.y - first.card.y };
  for (const root of roots) emit(root, corner, 1, positions);
  return positions;
}

/** Without recursion, as a trail can be thousands deep. */
function grow<T>({ groups, children, size }: Forest<T>): { groups: Tree<T>[][]; all: Tree<T>[] } {
  const sprout = (item: T): Tree<T> => ({ item, size: size(item), children: [], depth: 1 });
  const roots = groups.filter((items) => items.length > 0).map((items) => items.map(sprout));
  const all = roots.flat();
  for (const tree of all) {
    tree.children = children(tree.item).map(sprout);
    for (const child of tree.children) all.push(child);
  }
  for (const tree of all.toReversed()) for (const { depth } of tree.children) tree.depth = Math.max(tree.depth, depth + 1);
  return { groups: roots, all };
}

/** Long rows suit a bare trail, and short ones a trail with branches all along it. */
function rowLengths(cards: number, deepest: number, screen: Size): Set<number> {
  const across = Math.sqrt((cards * screen.w) / screen.h);
  const lengths = [deepest, across, across / 3].map((length) => Math.max(ROW_LENGTH.least, Math.round(length)));
  return new Set(lengths.map((length) => Math.min(length, deepest, ROW_LENGTH.most)));
}

function blockOf<T>(tree: Tree<T> | undefined, right: Block<T>[]): Block<T> {
  return { tree, right, left: [], card: { x: 0, y: 0 }, x: 0, y: 0, w: tree?.size.w ?? 0, h: tree?.size.h ?? 0 };
}

/** A long trail wraps like a line of text, which also bounds how deep blocks nest. */
function rootBlock<T>(root: Tree<T>, rowLength: number): Block<T> {
  const branchBlock = (top: Tree<T>) => {
    const starts = [top];
    const row = (tree: Tree<T>, room: number): Block<T> => {
      const inRow: Block<T>[] = [];
      for (const child of tree.children) {
        if (room <= 1 && child.depth >= ROW_LENGTH.leftOver) starts.push(child);
        else inRow.push(row(child, room - 1));
      }
      return blockOf(tree, inRow);
    };
    const rows: Block<T>[] = [];
    for (const start of starts) rows.push(row(start, rowLength));
    return rows.length > 1 ? blockOf(undefined, rows) : rows[0]!;
  };
  return blockOf(root, root.children.map(branchBlock));
}

/** Lays out all the trees, with their branches on one side or two. Returns the size of the whole. */
function pack<T>(groups: Block<T>[][], columnHeight: number, sides: number): Size {
  const whole = { w: 0, h: 0 };
  for (const roots of groups) {
    for (const root of roots) {
      const branches = [...root.right, ...root.left];
      for (const branch of branches) packBranch(branch, columnHeight);
      const half = sides === 2 ? halfway(branches) : branches.length;
      [root.right, root.left] = [branches.slice(0, half), branches.slice(half)];
      surround(root, columnHeight);
    }
    const { w, h } = stack(roots, columnHeight);
    const x = whole.w && whole.w + 2 * COLUMN_GAP;
    for (const root of roots) root.x += x;
    [whole.w, whole.h] = [x + w, Math.max(whole.h, h)];
  }
  return whole;
}

function packBranch<T>(block: Block<T>, columnHeight: number): void {
  if (block.right.length === 0) return;
  let area = 0;
  for (const branch of block.right) {
    packBranch(branch, columnHeight);
    area += branch.w * branch.h;
  }
  surround(block, Math.min(columnHeight, Math.max(UNBROKEN_HEIGHT, 1.4 * Math.sqrt(area))));
}

/** Sets a block's branches beside its card, and the card level with their middle. */
function surround<T>(block: Block<T>, columnHeight: number): void {
  const card = block.tree?.size;
  const [right, left] = [stack(block.right, columnHeight), stack(block.left, columnHeight)];
  // The edges of a tall fan need room to part.
  const gap = ({ w, h }: Size) => (card && w > 0 ? COLUMN_GAP + 0.06 * Math.max(0, h - 1200) : 0);
  block.h = Math.max(card?.h ?? 0, right.h, left.h);
  block.card = { x: left.w + gap(left), y: (block.h - (card?.h ?? 0)) / 2 };
  block.w = block.card.x + (card?.w ?? 0) + gap(right) + right.w;
  const shift = (branches: Block<T>[], size: Size) => {
    for (const branch of branches) {
      branch.x += gap(size);
      branch.y += Math.min(block.card.y, (block.h - size.h) / 2);
    }
  };
  shift(block.right, right);
  shift(block.left, left);
}

/** Sets blocks one under another, in columns of even height. */
function stack<T>(blocks: readonly Block<T>[], columnHeight: number): Size {
  const total = blocks.reduce((sum, block) => sum + block.h + ROW_GAP + marginOf(block), 0);
  const evenHeight = total / Math.max(1, Math.ceil(total / columnHeight));
  const whole = { w: 0, h: 0 };
  let above: Block<T> | undefined;
  for (const block of blocks) {
    const margin = Math.max(marginOf(block), above ? marginOf(above) : 0);
    [block.x, block.y] = above ? [above.x, above.y + above.h + ROW_GAP + margin] : [0, 0];
    if (above && evenHeight < total && block.y + block.h / 2 > evenHeight) [block.x, block.y] = [whole.w + COLUMN_GAP + margin, 0];
    [whole.w, whole.h] = [Math.max(whole.w, block.x + block.w), Math.max(whole.h, block.y + block.h)];
    above = block;
  }
  return whole;
}

/** The larger a branch, the further it stands from the next. */
function marginOf<T>({ right, left, w, h }: Block<T>): number {
  return right.length + left.length > 0 ? 0.08 * Math.min(w, h) : 0;
}

/** How many blocks make up the first half by area. */
function halfway<T>(blocks: readonly Block<T>[]): number {
  let lead = -blocks.reduce((sum, { w, h }) => sum + w * h, 0);
  const count = blocks.findIndex(({ w, h }) => (lead += 2 * w * h) > w * h);
  return count < 0 ? blocks.length : Math.max(1, count);
}

/** `from` is what the block's own position is measured from. On the left, everything is mirrored. */
function emit<T>(block: Block<T>, from: Point, side: Side, positions: Map<T, Point>): void {
  const { tree, card } = block;
  const [near, top] = [from.x + side * (block.x + card.x), from.y + block.y];
  const far = near + side * (tree?.size.w ?? 0);
  if (tree) positions.set(tree.item, { x: Math.round(Math.min(near, far)), y: Math.round(top + card.y) });
  for (const branch of block.right) emit(branch, { x: far, y: top }, side, positions);
  for (const branch of block.left) emit(branch, { x: near, y: top }, -1, positions);
}
