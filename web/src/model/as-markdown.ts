import { quoteOf } from "./anchoring/pdf";
import type { Card } from "./card";
import { citationOf, placeOf } from "./citations";
import { type Credit, escaped, portable } from "./markdown/portable";
import type { HoleModel } from "./model";
import { withoutLinks } from "./question-links";

function section(model: HoleModel, card: Card, body: string): string {
  const { node: { origin }, title } = card;
  const credit: Credit = (cite, words) => {
    const citation = citationOf(card, { cite, quote: words });
    const place = [placeOf(model, citation), !citation?.verified && "not verified"].filter(Boolean).join(", ");
    return ` (“${escaped(citation?.quote ?? words)}”, ${escaped(place)})`;
  };
  const hasOwnTitle = !origin && /^\s*(?:# |---\n)/.test(body);
  const [quote, question] = [quoteOf(origin), origin?.question];
  return [
    !hasOwnTitle && `# ${escaped(title)}`,
    quote && escaped(quote).replace(/^/gm, "> "),
    question && `**Asked:** ${escaped(withoutLinks(question))}`,
    portable(body, !hasOwnTitle, credit).replace(/^\n+/, "").trimEnd(),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Each card with what was asked, one after another. */
export async function asMarkdown(model: HoleModel, cards: readonly Card[]): Promise<string> {
  const fetched = await model.link.bodies(cards.map(({ id }) => id));
  return `${cards.map((card) => section(model, card, fetched.bodies[card.id] ?? card.body.peek() ?? "")).join("\n\n---\n\n")}\n`;
}
