import { effect, type Signal, signal } from "@preact/signals";
import { readStored, watchStored, writeStored } from "./storage";

export type ThemeChoice = "system" | "light" | "dark";

const TEXT_SCALES = [0.8, 0.9, 1, 1.1, 1.25, 1.4, 1.6];

/** Kept in this browser, and the same in all its tabs. */
function preference<T>(name: string, initial: T): Signal<T> {
  const key = `rabbithole.${name}`;
  const value = signal(readStored<T>(key) ?? initial);
  watchStored(key, () => (value.value = readStored<T>(key) ?? initial));
  value.subscribe((now) => writeStored(key, now === initial ? undefined : now));
  return value;
}

function mediaQuery(query: string): Signal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => (matches.value = list.matches));
  return matches;
}

export const themeChoice = preference<ThemeChoice>("theme", "system");
const textScale = preference("text-scale", 1);
export const NARROW_WIDTH = 720;
export const isNarrow = mediaQuery(`(max-width: ${NARROW_WIDTH}px)`);
export const isByTouch = /* @__PURE__ */ mediaQuery("(pointer: coarse)");
export const reducesMotion = mediaQuery("(prefers-reduced-motion: reduce)");
const systemIsDark = mediaQuery("(prefers-color-scheme: dark)");

/** Changes only once the page has the theme's colours. */
export const appliedTheme = signal("light");

export function nextTextScale(scale: number, step: 1 | -1): number {
  return (step > 0 ? TEXT_SCALES.find((each) => each > scale) : TEXT_SCALES.findLast((each) => each < scale)) ?? scale;
}

export function stepTextScale(step: 1 | -1): void {
  textScale.value = nextTextScale(textScale.value, step);
}

export function applyPreferences(): void {
  const { dataset, style } = document.documentElement;
  effect(() => {
    const system = systemIsDark.value ? "dark" : "light";
    dataset.theme = themeChoice.value === "system" ? system : themeChoice.value;
    appliedTheme.value = dataset.theme;
  });
  effect(() => style.setProperty("--text-scale", String(textScale.value)));
}
