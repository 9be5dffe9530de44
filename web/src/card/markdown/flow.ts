import { type Definitions, findDefinitions } from "../../model/markdown/definitions";
import { splitSections } from "../../model/markdown/sections";
import { scaleOf, scrollerOf } from "../../ui/dom";
import { holds, selectedPoints } from "./browser-selection";
import { SectionView, type Setting } from "./section-view";

/** Up to this many sections all stay mounted, so that the browser's own find and a screen reader see every word. */
const SHORT_DOCUMENT = 24;
/** Up to this many are mounted at once, so that a remembered scroll position means what it did. */
const BRIEF_DOCUMENT = 6;
/** How many sections on each side of the visible ones are made ready, and how many are kept once made. */
const READY = 1;
const KEPT = 4;

/** A document's sections, of which a long one mounts only those near the screen. */
export class Flow {
  sections: SectionView[] = [];
  readonly #root: HTMLElement;
  readonly #setting: Setting;
  readonly #visible = new Set<Element>();
  readonly #observer = new IntersectionObserver((entries) => this.#onIntersection(entries));
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(root: HTMLElement, setting: Setting) {
    this.#root = root;
    this.#setting = setting;
  }

  get isShort(): boolean {
    return this.sections.length <= SHORT_DOCUMENT;
  }

  setMarkdown(markdown: string, streaming: boolean): void {
    const sections = splitSections(markdown, streaming);
    const definitions = findDefinitions(sections, streaming);
    const redefined = this.sections.length > 1 && fingerprint(definitions) !== fingerprint(this.#setting.definitions);
    this.#setting.definitions = definitions;

    for (const view of this.sections.splice(sections.length)) {
      this.#observer.unobserve(view.element);
      this.#visible.delete(view.element);
      view.destroy();
    }
    const growsInView = streaming && this.sections.at(-1)?.mounted;
    sections.forEach((section, index) => {
      const unfinished = streaming && index === sections.length - 1;
      const existing = this.sections[index];
      existing?.update(section, unfinished);
      if (redefined) existing?.refresh();
      if (existing) return;
      const view = new SectionView(section, unfinished, this.#setting);
      this.sections.push(view);
      this.#root.append(view.element);
      // Text that streams past a cut must not blink out until the observer reports.
      if (index === 0 || growsInView) view.mount();
    });
    for (const view of this.sections) {
      if (sections.length <= BRIEF_DOCUMENT) view.mount();
      else this.#observer.observe(view.element);
    }
    this.#settleSoon();
  }

  /** Mounts a section and those around it, as before scrolling there. */
  mountAround(view: SectionView): void {
    const index = this.sections.indexOf(view);
    this.#holdingStill(() => this.sections.slice(Math.max(0, index - READY), index + READY + 1).forEach((near) => near.mount()));
  }

  destroy(): void {
    clearTimeout(this.#timer);
    this.#observer.disconnect();
    for (const view of this.sections.splice(0)) view.destroy();
  }

  #onIntersection(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) this.#visible.add(target);
      else this.#visible.delete(target);
    }
    const blank = this.sections.filter((view) => !view.mounted && this.#visible.has(view.element));
    if (blank.length > 0) this.#holdingStill(() => blank.forEach((view) => view.mount()));
    this.#settleSoon();
  }

  #settleSoon(): void {
    clearTimeout(this.#timer);
    if (this.sections.length > BRIEF_DOCUMENT) this.#timer = setTimeout(() => this.#settle(), 20);
  }

  /** Mounts one more section, a task at a time, and when none is wanted lets the far ones go. */
  #settle(): void {
    const seen = this.sections.flatMap((view, index) => (this.#visible.has(view.element) ? [index] : []));
    const distance = (index: number) => (this.isShort ? 0 : Math.min(...seen.map((at) => Math.abs(at - index))));
    const wanted = this.sections.find((view, index) => !view.mounted && distance(index) <= READY);
    if (wanted) {
      this.#holdingStill(() => wanted.mount());
      this.#settleSoon();
    } else if (seen.length > 0) {
      const selected = selectedPoints();
      const inUse = ({ element }: SectionView) =>
        element.contains(document.activeElement) || (selected && (holds(element, selected.start) || holds(element, selected.end)));
      this.sections.forEach((view, index) => view.mounted && distance(index) > KEPT && !inUse(view) && view.unmount());
    }
  }

  /** Real heights differ from guessed ones, and what the reader is looking at must not move. */
  #holdingStill(change: () => void): void {
    const onScreen = this.sections.filter((view) => this.#visible.has(view.element));
    const scroller = onScreen.length > 0 ? scrollerOf(this.#root) : undefined;
    if (!scroller) return change();
    const atEnd = scroller.scrollTop > 0 && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 1;
    const landmark = (onScreen.find((view) => view.mounted) ?? onScreen[0]!).element;
    const { top } = landmark.getBoundingClientRect();
    const scrolled = scroller.scrollTop;
    change();
    const drift = (landmark.getBoundingClientRect().top - top) / scaleOf(this.#root);
    if (atEnd) scroller.scrollTop = scroller.scrollHeight;
    else if (scrolled > 0 && Math.abs(drift) >= 1) scroller.scrollTop += drift;
  }
}

function fingerprint({ links, footnotes }: Definitions): string {
  return [...links.values(), ...footnotes.keys()].join("\n");
}
