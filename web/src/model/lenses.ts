import type { AskMode, Lens } from "../api/types";

export const LENS_LABELS: Record<Lens, string> = {
  explain: "Explain",
  eli5: "ELI5",
  example: "Example",
  deeper: "Go deeper",
};

export const LENSES = Object.keys(LENS_LABELS) as Lens[];

/** A digit picks its lens only while it stands alone, so a question may start with one. */
export function lensPickedBy(text: string): Lens | undefined {
  return /^\d$/.test(text) ? LENSES[Number(text) - 1] : undefined;
}

export const MODE_LABELS: Record<AskMode, string> = { quiz: "Quiz", tutor: "Tutor" };
