import type { MarkdownIt, StateCore, Token } from "markdown-it";

/** What GitHub adds that markdown-it lacks: alerts, task lists and `www.` links. */
export function github(md: MarkdownIt): void {
  md.core.ruler.before("inline", "alerts_and_tasks", alertsAndTasks);
  md.linkify.add("www.", {
    validate: (text, at) => /^[\w-]+(?:\.[\w-]+)+(?:[/?#](?:[^\s<()]*[^\s<().,:;!?'"])?)?/.exec(text.slice(at))?.[0].length ?? 0,
    normalize: (match) => {
      match.url = `https://${match.url}`;
    },
  });
}

function alertsAndTasks({ tokens }: StateCore): void {
  tokens.forEach((container, index) => {
    const inline = tokens[index + 2];
    if (!inline || tokens[index + 1]!.type !== "paragraph_open") return;
    if (container.type === "list_item_open") markTask(container, inline);
    if (container.type !== "blockquote_open") return;
    const [marker, kind] = /^\[!(note|tip|important|warning|caution)\]\s*/i.exec(inline.content) ?? [];
    if (!marker) return;
    container.attrSet("data-md-alert", kind!.toLowerCase());
    inline.content = inline.content.slice(marker.length);
  });
}

function markTask(item: Token, inline: Token): void {
  const [marker, state] = /^\[([ xX])\](?:\s+|$)/.exec(inline.content) ?? [];
  if (!marker) return;
  item.attrSet("data-md-task", state === " " ? "open" : "done");
  inline.content = inline.content.slice(marker.length);
}
