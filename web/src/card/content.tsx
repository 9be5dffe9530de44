import { useComputed } from "@preact/signals";
import { useErrorBoundary } from "preact/hooks";
import type { Card } from "../model/card";
import { IS_LIVE } from "../model/link";
import { useModel, useTextEdits } from "../state/context";
import { onDemand } from "../ui/on-demand";
import { Credit } from "./credit";
import { FileTree } from "./file-tree";
import { LostMarks } from "./lost-marks";
import { CardDocument } from "./markdown-body";
import { Origin } from "./origin";
import { Progress } from "./progress";
import { Notices, Source } from "./source";
import { TextEditor } from "./text-editor";

const PdfBody = /* @__PURE__ */ onDemand(async () => (await import("./pdf/pdf-body")).PdfBody);

interface CardContentProps {
  card: Card;
  onFirstDrawn?: () => void;
}

/** What a card says, wherever it is shown: what was asked, the body, and how the answer is getting on. */
export function CardContent({ card, onFirstDrawn }: CardContentProps) {
  const model = useModel();
  const textEdits = useTextEdits();
  const [failure] = useErrorBoundary();
  const isLoading = useComputed(() => card.body.value === undefined).value;
  const isEditing = useComputed(() => textEdits.has(card)).value;
  const { pdf } = card.node;

  if (IS_LIVE && pdf && !failure) return <PdfBody card={card} pdf={pdf} onFirstDrawn={onFirstDrawn} />;
  if (card.node.document?.folder) {
    return (
      <>
        {IS_LIVE && <Notices card={card} />}
        <FileTree folder={card} />
      </>
    );
  }
  return (
    <>
      <Credit card={card} />
      {IS_LIVE && model.isDocument(card) && <Source card={card} />}
      {IS_LIVE && <Notices card={card} />}
      <Origin card={card} />
      {IS_LIVE && <LostMarks card={card} />}
      {failure ? (
        <pre class="card-source">{card.body}</pre>
      ) : IS_LIVE && isEditing ? (
        <TextEditor card={card} />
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
