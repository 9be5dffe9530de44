import type { Signal } from "@preact/signals";
import type { ComponentChildren, RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Card } from "../../model/card";
import { clamp } from "../../model/layout/geometry";
import { useDisplay, useFocus, useFocusRequest, useOverlays, usePdfs, useSelection } from "../../state/context";
import { IconButton } from "../../ui/icon";
import { chord, isComposing, isTyping, MOD_LABEL } from "../../ui/keys";
import { MenuButton } from "../../ui/menu";
import { Segments } from "../../ui/segments";
import { type Heading, headingsOf } from "./contents";
import type { PdfView } from "./view";

interface ToolbarProps {
  showsText: boolean;
  onShow: (text: boolean) => void;
  status: ComponentChildren;
  children: ComponentChildren;
}

export function Toolbar({ showsText, onShow, status, children }: ToolbarProps) {
  return (
    <div class="pdf-bar">
      <div class="pdf-tools" role="group" aria-label="PDF tools">
        <Segments label="Show as" names={["Pages", "Text"]} value={showsText} onChange={onShow} />
        {children}
      </div>
      {status}
    </div>
  );
}

interface ToolProps {
  card: Card;
  view: PdfView;
}

export function PageTools({ card, view, drawsBoxes }: ToolProps & { drawsBoxes: Signal<boolean> }) {
  const selection = useSelection();
  const overlays = useOverlays();
  const [finding, setFinding] = useState(false);
  const field = useRef<HTMLInputElement>(null);

  // The browser's own find would see only the few pages that are laid out.
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const isElsewhere = (isTyping(event) && !(event.target as Element).closest(".pdf-bar")) || overlays.dialog.peek();
      if (chord(event) !== "Mod+f" || selection.current.peek() !== card || isElsewhere) return;
      event.preventDefault();
      setFinding(true);
      field.current?.select();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <>
      <PageNumber card={card} view={view} />
      <Zoom card={card} />
      <Contents view={view} />
      <IconButton
        icon="region"
        label="Drag a box to ask"
        pressed={drawsBoxes.value}
        onClick={() => (drawsBoxes.value = !drawsBoxes.value)}
      />
      <IconButton icon="search" label="Find in the PDF" shortcut={`${MOD_LABEL} F`} onClick={() => setFinding(true)} />
      {finding && <Find card={card} view={view} field={field} onClose={() => setFinding(false)} />}
    </>
  );
}

function Zoom({ card }: { card: Card }) {
  const pdfs = usePdfs();
  const mode = useDisplay().mode.value;
  const zoom = pdfs.zoomOf(card, mode);
  return (
    <div class="pdf-zoom">
      <IconButton icon="minus" label="Smaller pages" onClick={() => pdfs.zoom(card, mode, -1)} />
      {zoom !== 1 && (
        <button type="button" aria-label="Fit to the width" title="Fit to the width" onClick={() => pdfs.zoom(card, mode, 0)}>
          {Math.round(zoom * 100)}%
        </button>
      )}
      <IconButton icon="plus" label="Larger pages" onClick={() => pdfs.zoom(card, mode, 1)} />
    </div>
  );
}

function PageNumber({ card, view }: ToolProps) {
  const focus = useFocus();
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const field = useRef<HTMLInputElement>(null);
  useFocusRequest(card, "page-number", field);
  const count = view.pages.all.length;

  const go = (event: Event) => {
    event.preventDefault();
    const number = Number.parseInt(typed ?? "");
    if (!Number.isNaN(number)) view.jumpTo(clamp(number, 1, count));
    focus.moveTo(card, "body");
  };

  return (
    <form class="pdf-number" onSubmit={go}>
      <input
        ref={field}
        aria-label="Page"
        title="Go to a page (G)"
        inputMode="numeric"
        enterkeyhint="go"
        style={{ width: `calc(${String(count).length}ch + 18px)` }}
        value={typed ?? view.page.value}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onBlur={() => setTyped(undefined)}
      />
      of {count}
    </form>
  );
}

function Contents({ view }: { view: PdfView }) {
  const { document } = view.file;
  const [headings, setHeadings] = useState<Heading[]>([]);
  // A damaged outline is as good as none.
  useEffect(() => void headingsOf(document).then(setHeadings, () => undefined), []);
  if (headings.length === 0) return null;
  const items = () =>
    headings.map((heading) => ({
      label: heading.title,
      indent: heading.depth,
      run: () => view.follow(heading.destination),
    }));
  return <MenuButton icon="outline" label="Contents" groups={() => [items()]} />;
}

interface FindProps extends ToolProps {
  field: RefObject<HTMLInputElement | null>;
  onClose: () => void;
}

function Find({ card, view, field, onClose }: FindProps) {
  const focus = useFocus();
  const { finder } = view;
  const [query, setQuery] = useState("");
  const [matches, current, searching] = [finder.matches.value, finder.current.value, finder.searching.value];

  useLayoutEffect(() => void finder.find(query, view.page.peek()), [query]);
  useLayoutEffect(() => {
    field.current?.focus({ preventScroll: true });
    return () => void finder.find("");
  }, []);

  const close = () => {
    onClose();
    focus.moveTo(card, "body");
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    if (event.key === "Enter") finder.step(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") close();
  };

  const nothing = searching ? "Searching…" : "No matches";
  const tally = current ? `${matches.indexOf(current) + 1} of ${matches.length}${searching ? "…" : ""}` : nothing;
  return (
    <div class="pdf-find" role="search">
      <input
        ref={field}
        aria-label="Words to find"
        placeholder="Find"
        dir="auto"
        enterkeyhint="search"
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <span role="status">{query.trim() && tally}</span>
      <IconButton icon="up" label="Previous match" shortcut="Shift Enter" disabled={!current} onClick={() => finder.step(-1)} />
      <IconButton icon="down" label="Next match" shortcut="Enter" disabled={!current} onClick={() => finder.step(1)} />
      <IconButton icon="close" label="Stop finding" shortcut="Esc" onClick={close} />
    </div>
  );
}
