// What was asked, above a card's text.
import { quoteOf } from "../model/anchoring/pdf";
import type { Card } from "../model/card";
import { LENS_LABELS, MODE_LABELS } from "../model/lenses";
import { IS_LIVE } from "../model/link";
import { parseLink } from "../model/markdown/links";
import { partsOf } from "../model/question-links";
import { askedOf } from "../model/whole-hole";
import { useLinks, useModel, useNavigation } from "../state/context";
import { onDemand } from "../ui/on-demand";
import { plural } from "../ui/plural";
import { LostOrigin } from "./lost-marks";
import { Quote } from "./quote";
import { Thumbnail } from "./thumbnail";

const Figure = /* @__PURE__ */ onDemand(async () => (await import("./figure")).Figure);

/** What kind of ask it was, when that is more than a plain question. */
export function askLabel({ node: { origin } }: Card): string | undefined {
  if (origin?.second_opinion_of) return "Second opinion";
  if (origin?.mode) return MODE_LABELS[origin.mode];
  if (origin?.synthesis)
    return `Synthesis of ${origin.synthesis.length > 0 ? plural(origin.synthesis.length, "card") : "the whole hole"}`;
  return origin?.lens && LENS_LABELS[origin.lens];
}

export function Origin({ card }: { card: Card }) {
  const { question, attachments = [] } = card.node.origin ?? {};
  const quote = quoteOf(card.node.origin);
  const label = askLabel(card);
  if (!quote && !question && !label && attachments.length === 0) return null;
  return (
    <div class="origin">
      {quote && <Marked card={card} quote={quote} />}
      <LostOrigin card={card} />
      {card.isAskedOfHole && <AskedOf card={card} />}
      {(label || question) && (
        <p class="origin-question" dir="auto">
          {label && <span class="tag">{label}</span>}
          <Question text={question ?? ""} />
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

function Question({ text }: { text: string }) {
  const links = useLinks();
  return partsOf(text).map(({ words, href }, index) =>
    href ? (
      <button key={index} type="button" class="link" onClick={() => links.visit(parseLink(href) ?? {})}>
        {words}
      </button>
    ) : (
      words
    ),
  );
}

/** The words or the boxed figure that a card grew from, which lead back there. */
function Marked({ card, quote }: { card: Card; quote: string }) {
  const model = useModel();
  const navigation = useNavigation();
  const [onPages, pdf] = [card.node.origin?.anchor?.pdf, card.parent?.node.pdf];
  const box = onPages?.kind === "region" ? onPages.fragments.find(({ quads }) => quads.length > 0) : undefined;
  const url = box && pdf && model.assets.value[pdf.asset];
  const goBack = () => navigation.visitOrigin(card);
  if (IS_LIVE && url) {
    return (
      <button type="button" class="origin-figure" title="Go to this figure" onClick={goBack}>
        <Figure card={card} url={url} box={box} words={quote} />
      </button>
    );
  }
  return (
    <button type="button" class="origin-quote" title="Go to these words" disabled={!card.parent} onClick={goBack}>
      <Quote text={quote} />
    </button>
  );
}

function AskedOf({ card }: { card: Card }) {
  const navigation = useNavigation();
  const { summary, documents } = askedOf(card, useModel().documents.value);
  return (
    <details class="asked-of">
      <summary>{summary}</summary>
      <ul>
        {documents.map(({ document, isLeftOut }) => (
          <li key={document.id}>
            {isLeftOut && "Left out: "}
            <button type="button" dir="auto" onClick={() => navigation.visit(document)}>
              {document.title}
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}
