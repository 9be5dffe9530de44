import type { InitializeConfig } from "mermaid";
import { button, element } from "../../../ui/dom";
import { messageOf } from "../../../ui/errors";
import { mermaid } from "../libraries";
import { Lazy } from "../libraries/lazy";
import { seal } from "../morph";
import { CHROME, standIns } from "../text-map";
import { type Drawing, problemNote, sourceListing } from "./drawing";
import { frame } from "./frame";

type Outcome = { svg: string; width: number } | { problem: string };

/** For slices, branches and bars. Mermaid writes these into the picture, so they suit both themes. */
const SERIES = ["#9db4e0", "#e6c279", "#9cc7a8", "#e0a294", "#b9a8d6", "#8fc3c7", "#d9a8c2", "#c2bd8f", "#d6b08c", "#a9b4bd", "#b5cf8f", "#cfc4b0"];
const numbered = (name: string, first: number) => Object.fromEntries(SERIES.map((colour, index) => [name + (first + index), colour]));

/** Every other colour is a CSS variable, set in `blocks.css`, so a change of theme redraws nothing. */
const CONFIG: InitializeConfig = {
  securityLevel: "strict",
  theme: "base",
  themeVariables: { ...numbered("pie", 1), ...numbered("cScale", 0), ...numbered("git", 0), pieSectionTextColor: "#1a1815", xyChart: { plotColorPalette: SERIES.join() } },
  // The defaults are sized for a page, not a card.
  flowchart: { minNodeWidth: 0 },
  gantt: { useWidth: 640 },
};
/** A wide diagram shrinks this far and then scrolls, so its labels stay legible. */
const SMALLEST_SCALE = 0.6;
const REMEMBERED = 200;

/** Cards come and go as the canvas pans, and should come back whole. */
const outcomes = new Map<string, Lazy<Outcome>>();

export function drawDiagram(placeholder: HTMLElement, drawing: Drawing): HTMLElement {
  const source = placeholder.textContent;
  const outcome = drawing.need(outcomeOf(source));
  const diagram = element("div", "doc-figure doc-diagram");
  standIns.set(diagram, { text: source, kind: "diagram" });

  if (!outcome) diagram.append(sourceListing(source));
  else if ("problem" in outcome) {
    diagram.classList.add("doc-broken");
    diagram.append(problemNote("This diagram could not be drawn.", outcome.problem), sourceListing(source));
  } else {
    const { box } = frame(outcome.svg, drawing);
    box.dir = "ltr";
    box.style.setProperty("--least-width", `${outcome.width * SMALLEST_SCALE}px`);
    const enlarge = Object.assign(button("doc-tool doc-enlarge"), { ariaLabel: "Enlarge diagram" });
    diagram.append(box, element("div", `${CHROME} doc-tools`, enlarge));
    // As an image its labels would be hidden from screen readers.
    drawnDiagram(diagram)?.querySelector("svg")?.setAttribute("role", "group");
  }
  return seal(diagram, `${Boolean(outcome)} ${source}`);
}

export function drawnDiagram(diagram: Element): ShadowRoot | undefined {
  return diagram.querySelector(".doc-frame")?.shadowRoot ?? undefined;
}

function outcomeOf(source: string): Lazy<Outcome> {
  const outcome = outcomes.get(source) ?? new Lazy(() => render(source));
  outcomes.delete(source);
  outcomes.set(source, outcome);
  if (outcomes.size > REMEMBERED) outcomes.delete(outcomes.keys().next().value!);
  return outcome;
}

async function render(source: string): Promise<Outcome> {
  const library = await mermaid.load();
  try {
    const { svg, width } = await library.render("diagram", source, { config: CONFIG });
    return { svg, width };
  } catch (error) {
    return { problem: messageOf(error).split("\n", 1)[0]! };
  }
}
