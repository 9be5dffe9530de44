declare module "d3-flextree" {
  interface FlexNode<T> {
    data: T;
    /** The middle of the node across the tree, and its start along it. */
    x: number;
    y: number;
    descendants(): FlexNode<T>[];
  }

  interface FlexLayout<T> {
    (root: FlexNode<T>): FlexNode<T>;
    hierarchy(root: T): FlexNode<T>;
  }

  export function flextree<T>(options: {
    children: (data: T) => readonly T[];
    nodeSize: (node: FlexNode<T>) => [across: number, along: number];
  }): FlexLayout<T>;
}
