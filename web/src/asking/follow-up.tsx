import { useRef } from "preact/hooks";
import type { Card } from "../hole/card";
import { useFocusRequest } from "../workspace/context";
import { Composer } from "./composer";

export function FollowUp({ card }: { card: Card }) {
  const field = useRef<HTMLTextAreaElement>(null);
  useFocusRequest(card, "follow-up", field);
  return (
    <div class="follow-up">
      <Composer field={field} draftKey={`follow-up:${card.id}`} subject={{ parent: card }} label="Ask a follow-up" />
    </div>
  );
}
