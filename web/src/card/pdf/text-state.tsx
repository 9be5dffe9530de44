import type { Pdf, PdfText } from "../../api/types";
import { askAgain } from "../../model/asks";
import type { Card } from "../../model/card";
import { attachedAmong, modelAndPlace, standingBy } from "../../model/responders";
import { useModel } from "../../state/context";
import { Progress } from "../progress";
import { CallAnAgent } from "../remedies";
import { Notices } from "../source";

const STATES: Record<PdfText, string> = {
  extracting: "Reading the text from the pages…",
  extracted: "Extracted from the pages. An agent can redo maths and tables.",
  missing: "No text could be read from the pages. An agent can write it out.",
  transcribed: "Transcribed by an agent.",
};

/** Where the text version came from, and the way to a better one. */
export function TextState({ card, pdf }: { card: Card; pdf: Pdf }) {
  const model = useModel();
  const { status, ask, version, version_count: count } = card.node;
  if (card.unsent.value === "again") return null;
  if (status === "pending") {
    return attachedAmong(model.link.agents.value).length > 0 ? null : (
      <div class="aside">
        <CallAnAgent />
      </div>
    );
  }
  const standby = standingBy(model.link.agents.value)?.responder;
  const isLatest = version === count;
  const stopped = ask?.problem ? `The transcription stopped. ${ask.problem}` : "The transcription was stopped.";
  const state = !isLatest ? "An earlier version of the text." : status === "stopped" ? stopped : STATES[pdf.text];
  return (
    <>
      <div class="aside pdf-state">
        <p role="status">{state}</p>
        <button type="button" class="button" onClick={() => askAgain(model, card)}>
          {pdf.text === "transcribed" ? "Transcribe again" : "Transcribe with the agent"}
        </button>
        {standby?.images && <p>A picture of each page goes to {modelAndPlace(standby)}.</p>}
        {count > 1 && <Progress card={card} />}
      </div>
      {pdf.text !== "missing" && <Notices card={card} />}
    </>
  );
}

/** Stays in sight beside the toolbar, since the pages can be read meanwhile. */
export function Transcribing({ card }: { card: Card }) {
  return card.node.status === "pending" || card.unsent.value === "again" ? <Progress card={card} /> : null;
}
