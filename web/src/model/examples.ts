// Wire records for tests.
import type { Node, Outline } from "../api/types";

export function node(id: string, more: Partial<Node> = {}): Node {
  const counts = { version: 1, version_count: 1, revision: 1, length: 0 };
  return {
    id,
    kind: "answer",
    title: id,
    status: "answered",
    collapsed: false,
    unread: false,
    docked: false,
    created_at: "",
    ...counts,
    ...more,
  };
}

export function outline(nodes: Node[], seq = 0): Outline {
  const hole = { hole_id: "hole", title: "Hole", root_id: "root", created_at: "", updated_at: "", node_count: nodes.length, saved_asks: 0 };
  return { hole, seq, nodes, assets: {}, resume_prompt: "" };
}
