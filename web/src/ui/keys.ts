export const MOD_LABEL = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Safari ends a composition before the Enter that confirms it, and marks that key with code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

export function isTyping(event: Event): boolean {
  const [target] = event.composedPath();
  return target instanceof HTMLElement && (target.matches("input, textarea, select") || target.isContentEditable);
}

/** Whether the key would put a character in a field. */
export function isCharacter({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return /^.$/u.test(key) && !ctrlKey && !metaKey;
}

/** Enter and Space belong to a focused control. */
export function isOnControl(event: Event): boolean {
  const [target] = event.composedPath();
  return target instanceof Element && target.matches("button, a, summary");
}

/** Such as `j`, `J`, `?`, `Mod+k` or `Shift+ArrowLeft`. Shift is named only where it does not change the key. */
export function chord({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const mod = ctrlKey || metaKey;
  return (mod ? "Mod+" : "") + (altKey ? "Alt+" : "") + (shiftKey && (mod || key.length > 1) ? "Shift+" : "") + key;
}

const KEY_LABELS: Record<string, string> = {
  Mod: MOD_LABEL,
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

export function chordLabel(keys: string): string {
  if (/^[A-Z]$/.test(keys)) return `Shift ${keys}`;
  return keys
    .split(/\+(?=.)/)
    .map((key) => KEY_LABELS[key] ?? (key.length === 1 ? key.toUpperCase() : key))
    .join(" ");
}

/** The index that an arrow, Home or End leads to in a list, or undefined for any other key. */
export function stepInList(key: string, index: number, length: number): number | undefined {
  const steps: Record<string, number> = { ArrowDown: index + 1, ArrowUp: Math.max(index, 0) - 1, Home: 0, End: -1 };
  const next = steps[key];
  return next === undefined || length === 0 ? undefined : (next + length) % length;
}
