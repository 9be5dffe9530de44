import type { Colour } from "../api/types";

export const COLOURS = ["yellow", "green", "blue", "red", "purple"] as const satisfies Colour[];
export const HIGHLIGHT_COLOURS = ["yellow", "green", "blue", "red"] as const satisfies Colour[];
