import type { AskAgain, Bodies, Layout, NewAsk, NewDocument, NewGrade, NewNode, Node, NodePatch, Readdress, Rewrite } from "../api/types";
import { type AskChange, NOTE_TITLE } from "./card";
import { LENS_LABELS, MODE_LABELS } from "./lenses";
import { firstLine, pastedImagesIn } from "./pasted";
import { withoutLinks } from "./question-links";

/**
 * Everything a person can change in a hole. Each is safe to send, and to apply, twice. Browsers store these as they are,
 * so the fields keep their names from one version to the next.
 */
export type Write =
  | { type: "ask"; nodeId: string; body: NewAsk }
  | { type: "note"; nodeId: string; body: NewNode }
  | { type: "document"; nodeId: string; body: PastedDocument }
  | { type: "rewrite"; nodeId: string; body: Rewrite }
  | { type: "patch"; nodeId: string; body: NodePatch }
  | { type: "again"; nodeId: string; body: AskAgain }
  | { type: "readdress"; nodeId: string; body: Readdress }
  | { type: "stop" | "remove" | "restore"; nodeId: string }
  | { type: "grade"; questionId: string; body: NewGrade }
  | { type: "ungrade"; questionId: string; gradeId: string }
  | { type: "layout"; body: Layout }
  | { type: "rename"; body: { title: string } }
  // Only an outbox that an earlier version left has this one.
  | { type: "follow"; body: { following: boolean } };

type PastedDocument = Pick<NewDocument, "rect"> & { content: string };

export type Creation = Extract<Write, { type: "ask" | "note" | "document" }>;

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
  return write.type === "ask" || write.type === "note" || write.type === "document";
}

export function parentIdOf(write: Creation): string | undefined {
  return write.type === "document" ? undefined : write.body.parent_node_id;
}

/** The pasted images that it needs in the hole. */
export function imagesOf(write: Write): string[] {
  if (write.type === "ask") return write.body.attachments ?? [];
  return write.type === "note" || write.type === "patch" || write.type === "rewrite" ? pastedImagesIn(write.body.content) : [];
}

export function askChangeOf(write: Write): AskChange | undefined {
  if (write.type === "patch") return write.body.version === undefined ? undefined : "version";
  const { type } = write;
  return type === "again" || type === "readdress" || type === "stop" || type === "rewrite" ? type : undefined;
}

/** What to show for a new card until the daemon's own node arrives. */
export function provisionalNode(write: Creation): Node {
  const common = {
    id: write.nodeId,
    parent_id: parentIdOf(write),
    rect: write.body.rect,
    version: 1,
    version_count: 1,
    // No real node has this revision, so the body is fetched when that arrives.
    revision: -1,
    length: 0,
    collapsed: false,
    unread: false,
    created_at: new Date().toISOString(),
  };
  if (write.type === "document") {
    return { ...common, kind: "document", title: firstLine(write.body.content), status: "answered", docked: false, document: {} };
  }
  const { selected_text = "", anchor } = write.body;
  if (write.type === "note") {
    const origin = { question: "", selected_text, anchor };
    const { docked = false, colour, content } = write.body;
    return { ...common, kind: "note", title: NOTE_TITLE, status: "answered", length: content.length, docked, colour, origin };
  }
  const { question, lens, mode, attachments, synthesis, second_opinion_of, whole_hole, left_out } = write.body;
  return {
    ...common,
    kind: "answer",
    title: withoutLinks(question) || selected_text || (lens && LENS_LABELS[lens]) || (mode && MODE_LABELS[mode]) || (synthesis ? "Synthesis" : "Question"),
    status: "pending",
    docked: false,
    ask: { state: "queued", saved: false },
    origin: { question, selected_text, lens, mode, anchor, attachments, synthesis, second_opinion_of, whole_hole, left_out },
  };
}

/** A node as it will be once the daemon has the patch. Another version is shown only along with its body. */
export function patched(node: Node, { content: _body, version: _later, checks, following, ...fields }: NodePatch): Node {
  const file = node.document?.file;
  return {
    ...node,
    ...fields,
    checks: checks ? { ...node.checks, ...checks } : node.checks,
    document: file && following !== undefined ? { ...node.document, file: { ...file, following } } : node.document,
  };
}

/** Fetched bodies, with the person's unsent edits in place of what the daemon still has. */
export function withHeldTexts({ seq, bodies }: Bodies, held: readonly HeldWrite[]): Bodies {
  const edits = held.flatMap(({ write }) => (write.type === "rewrite" ? [[write.nodeId, write.body.content]] : []));
  return { seq, bodies: edits.length > 0 ? { ...bodies, ...Object.fromEntries(edits) } : bodies };
}
