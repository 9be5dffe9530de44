import type { MenuItem } from "./menu";
import { type ThemeChoice, themeChoice } from "./preferences";

const LABELS: [ThemeChoice, string][] = [
  ["system", "System theme"],
  ["light", "Light"],
  ["dark", "Dark"],
];

export function themeItems(): MenuItem[] {
  return LABELS.map(([choice, label]) => ({
    label,
    checked: themeChoice.value === choice,
    run: () => (themeChoice.value = choice),
  }));
}
