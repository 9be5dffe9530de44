import { quoteOf } from "./anchoring/pdf";
import type { Card } from "./card";
import { escaped, portable } from "./markdown/portable";
import type { HoleModel } from "./model";

function section({ node: { origin }, title }: Card, body: string): string {
  const hasOwnTitle = !origin && /^\s*(?:# |---\n)/.test(body);
  const [quote, question] = [quoteOf(origin), origin?.question];
  return [
    !hasOwnTitle && `# ${escaped(title)}`,
    quote && escaped(quote).replace(/^/gm, "> "),
    question && `**Asked:** ${escaped(question)}`,
    portable(body, !hasOwnTitle).replace(/^\n+/, "").trimEnd(),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Each card with what was asked, one after another. */
export async function asMarkdown({ link }: HoleModel, cards: readonly Card[]): Promise<string> {
  const fetched = await link.bodies(cards.map(({ id }) => id));
  return `${cards.map((card) => section(card, fetched.bodies[card.id] ?? card.body.peek() ?? "")).join("\n\n---\n\n")}\n`;
}
