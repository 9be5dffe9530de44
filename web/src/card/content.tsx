import { useComputed } from "@preact/signals";
import { useErrorBoundary } from "preact/hooks";
import { quoteOf } from "../model/anchoring/pdf";
import type { Card } from "../model/card";
import { LENS_LABELS } from "../model/lenses";
import { IS_LIVE } from "../model/link";
import { useModel, useNavigation, useNoteEdits } from "../state/context";
import { onDemand } from "../ui/on-demand";
import { plural } from "../ui/plural";
import { LostMarks, LostOrigin } from "./lost-marks";
import { CardDocument } from "./markdown-body";
import { NoteEditor } from "./note-editor";
import { Progress } from "./progress";
import { Quote } from "./quote";
import { Notices, Source } from "./source";
import { Thumbnail } from "./thumbnail";

const PdfBody = /* @__PURE__ */ onDemand(async () => (await import("./pdf/pdf-body")).PdfBody);

interface CardContentProps {
  card: Card;
  onFirstDrawn?: () => void;
}

/** What a card says, wherever it is shown: what was asked, the body, and how the answer is getting on. */
export function CardContent({ card, onFirstDrawn }: CardContentProps) {
  const model = useModel();
  const noteEdits = useNoteEdits();
  const [failure] = useErrorBoundary();
  const isLoading = useComputed(() => card.body.value === undefined).value;
  const isEditing = useComputed(() => noteEdits.has(card)).value;
  const { pdf } = card.node;

  if (IS_LIVE && pdf && !failure) return <PdfBody card={card} pdf={pdf} onFirstDrawn={onFirstDrawn} />;
  return (
    <>
      {IS_LIVE && card === model.root && <Source card={card} />}
      {IS_LIVE && <Notices card={card} />}
      <Origin card={card} />
      {IS_LIVE && <LostMarks card={card} />}
      {failure ? (
        <pre class="card-source">{card.body}</pre>
      ) : IS_LIVE && isEditing && card.node.kind === "note" ? (
        <NoteEditor card={card} />
      ) : (
        <CardDocument card={card} onFirstDrawn={onFirstDrawn} />
      )}
      {isLoading && card.node.length > 0 && (
        <div
          class="skeleton"
          role="img"
          aria-label="Loading"
          style={{ height: `${Math.min(card.node.length / 2, 900)}px` }}
        />
      )}
      <Progress card={card} />
    </>
  );
}

/** What kind of ask it was, when that is more than a plain question. */
export function askLabel({ node: { origin } }: Card): string | undefined {
  if (origin?.second_opinion_of) return "Second opinion";
  if (origin?.synthesis)
    return `Synthesis of ${origin.synthesis.length > 0 ? plural(origin.synthesis.length, "card") : "the whole hole"}`;
  return origin?.lens && LENS_LABELS[origin.lens];
}

function Origin({ card }: { card: Card }) {
  const navigation = useNavigation();
  const { question, attachments = [] } = card.node.origin ?? {};
  const quote = quoteOf(card.node.origin);
  const label = askLabel(card);
  if (!quote && !question && !label && attachments.length === 0) return null;
  return (
    <div class="origin">
      {quote && (
        <button
          type="button"
          class="origin-quote"
          title="Go to these words"
          disabled={!card.parent}
          onClick={() => navigation.visitOrigin(card)}
        >
          <Quote text={quote} />
        </button>
      )}
      <LostOrigin card={card} />
      {(label || question) && (
        <p class="origin-question" dir="auto">
          {label && <span class="tag">{label}</span>}
          {question}
        </p>
      )}
      {attachments.length > 0 && (
        <div class="thumbnails">
          {attachments.map((name) => (
            <Thumbnail key={name} name={name} />
          ))}
        </div>
      )}
    </div>
  );
}
