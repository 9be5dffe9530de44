import type { RefObject } from "preact";
import { useId, useState } from "preact/hooks";
import { walk } from "../model/card";
import { linkTo } from "../model/question-links";
import { useModel } from "../state/context";
import { Floating } from "../ui/floating";
import { isComposing, stepInList } from "../ui/keys";
import { useSearch } from "../ui/use-search";

const OPENER = /\[\[([^[\]\n]{0,80})$/;
const MOST_CHOICES = 8;

/** Offers cards to link to once `[[` is typed. The field calls `onInput` and `onKeyDown`, and shows `list`. */
export function useLinkPicker(field: RefObject<HTMLTextAreaElement | null>, change: (text: string) => void) {
  const model = useModel();
  const id = useId();
  const [query, setQuery] = useState<string | undefined>(undefined);
  const [index, setIndex] = useState(0);
  const found = useSearch(query ?? "", (words) => model.link.cardsTitled(words));
  const wanted = query?.trim().toLowerCase();
  const here = wanted === undefined ? [] : walk(model.roots.peek()).filter(({ title, isProvisional }) => !isProvisional && title.toLowerCase().includes(wanted));
  const others = found.query === query ? found.hits.filter(({ hole_id, node_id }) => hole_id !== model.id || !here.some((card) => card.id === node_id)) : [];
  const choices = [
    ...here.slice(0, MOST_CHOICES - Math.min(others.length, MOST_CHOICES / 2)).map((card) => ({ title: card.title, link: linkTo(card.title, card.id), hole: "" })),
    ...others.map(({ title, node_id, hole_id, hole_title }) => ({ title, link: linkTo(title, node_id, hole_id), hole: hole_id === model.id ? "" : hole_title })),
  ].slice(0, MOST_CHOICES);

  const close = () => setQuery(undefined);
  const pick = (link: string) => {
    const element = field.current!;
    const opened = OPENER.exec(element.value.slice(0, element.selectionStart));
    if (opened) element.setRangeText(link, opened.index, element.selectionStart, "end");
    change(element.value);
    element.focus({ preventScroll: true });
    close();
  };

  return {
    aria: { "aria-controls": choices.length > 0 ? id : undefined, "aria-activedescendant": choices[index] && `${id}-${index}` },
    onInput({ value, selectionStart }: HTMLTextAreaElement): void {
      setQuery(OPENER.exec(value.slice(Math.max(0, selectionStart - 82), selectionStart))?.[1]);
      setIndex(0);
    },
    onKeyDown(event: KeyboardEvent): void {
      const chosen = choices[index];
      if (!chosen || isComposing(event)) return;
      if (event.key === "ArrowUp" || event.key === "ArrowDown") setIndex(stepInList(event.key, index, choices.length) ?? 0);
      else if (event.key === "Enter" || event.key === "Tab") pick(chosen.link);
      else return;
      event.preventDefault();
    },
    list: choices.length > 0 && field.current && (
      <Floating anchor={field.current} placement="bottom-start" label="Link to a card" class="link-picker" passive onClose={close}>
        <div id={id} role="listbox" aria-label="Cards">
          {choices.map(({ title, link, hole }, at) => (
            <div key={link} id={`${id}-${at}`} class="hit" role="option" aria-selected={at === index} onPointerMove={() => setIndex(at)} onMouseDown={(event) => event.preventDefault()} onClick={() => pick(link)}>
              <span class="hit-title" dir="auto">
                {title}
                {hole && <span class="hit-hole">{hole}</span>}
              </span>
            </div>
          ))}
        </div>
      </Floating>
    ),
  };
}
