import type { AskAgain, Layout, NewAsk, NewNode, Node, NodePatch, Readdress } from "../api/types";
import { type AskChange, NOTE_TITLE } from "./card";
import { LENS_LABELS } from "./lenses";

/**
 * Everything a person can change in a hole. Each is safe to send, and to apply, twice. Browsers store these as they are,
 * so the fields keep their names from one version to the next.
 */
export type Write =
  | { type: "ask"; nodeId: string; body: NewAsk }
  | { type: "note"; nodeId: string; body: NewNode }
  | { type: "patch"; nodeId: string; body: NodePatch }
  | { type: "again"; nodeId: string; body: AskAgain }
  | { type: "readdress"; nodeId: string; body: Readdress }
  | { type: "stop" | "remove" | "restore"; nodeId: string }
  | { type: "layout"; body: Layout }
  | { type: "rename"; body: { title: string } }
  | { type: "follow"; body: { following: boolean } };

export type Creation = Extract<Write, { type: "ask" | "note" }>;

export interface HeldWrite {
  id: string;
  holeId: string;
  /** Orders the writes of all tabs. */
  at: number;
  write: Write;
  /** Why the daemon will not take it. The person's words are kept until they decide. */
  refusal?: string;
}

export type HeldCreation = HeldWrite & { write: Creation };

export function isCreation(write: Write): write is Creation {
  return write.type === "ask" || write.type === "note";
}

export function askChangeOf(write: Write): AskChange | undefined {
  if (write.type === "patch") return write.body.version === undefined ? undefined : "version";
  return write.type === "again" || write.type === "readdress" || write.type === "stop" ? write.type : undefined;
}

/** What to show for a new ask or note until the daemon's own node arrives. */
export function provisionalNode(write: Creation): Node {
  const { parent_node_id, selected_text = "", anchor, rect } = write.body;
  const common = {
    id: write.nodeId,
    parent_id: parent_node_id,
    rect,
    version: 1,
    version_count: 1,
    // No real node has this revision, so the body is fetched when that arrives.
    revision: -1,
    length: 0,
    collapsed: false,
    unread: false,
    created_at: new Date().toISOString(),
  };
  if (write.type === "note") {
    const origin = { question: "", selected_text, anchor };
    return { ...common, kind: "note", title: NOTE_TITLE, status: "answered", docked: write.body.docked ?? false, origin };
  }
  const { question, lens, attachments, synthesis, second_opinion_of } = write.body;
  return {
    ...common,
    kind: "answer",
    title: question || selected_text || (lens && LENS_LABELS[lens]) || (synthesis ? "Synthesis" : "Question"),
    status: "pending",
    docked: false,
    ask: { state: "queued", saved: false },
    origin: { question, selected_text, lens, anchor, attachments, synthesis, second_opinion_of },
  };
}
