export const COLOURS = ["blue", "yellow", "green", "red", "purple"] as const;
