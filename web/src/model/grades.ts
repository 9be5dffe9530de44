import type { Grade } from "../api/types";

export const GRADES: Record<Grade, string> = { again: "Again", hard: "Hard", good: "Good", easy: "Easy" };

/** Where the person's days turn. */
export const timeZone = () => new Intl.DateTimeFormat().resolvedOptions().timeZone;
