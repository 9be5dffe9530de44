// Browser storage can be full, disabled or hold anything, and none of that may break the page.

type Area = "localStorage" | "sessionStorage";

export function readStored<T>(key: string, area: Area = "localStorage"): T | undefined {
  try {
    return JSON.parse(globalThis[area].getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Removes the key when `value` is undefined. False if the browser would not keep it. */
export function writeStored(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    if (value === undefined) globalThis[area].removeItem(key);
    else globalThis[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Everything under a prefix, by the rest of its key. */
export function readAllStored<T>(prefix: string, area: Area = "localStorage"): Map<string, T> {
  const found = new Map<string, T>();
  try {
    for (const key of Object.keys(globalThis[area])) {
      const value = key.startsWith(prefix) ? readStored<T>(key, area) : undefined;
      if (value !== undefined) found.set(key.slice(prefix.length), value);
    }
  } catch {
    // Storage is disabled, so nothing was kept.
  }
  return found;
}

/** Reports what other tabs write under a prefix. Returns a function that stops it. */
export function watchStored(prefix: string, onChange: (name: string) => void): () => void {
  const listener = ({ key }: StorageEvent) => {
    if (key?.startsWith(prefix)) onChange(key.slice(prefix.length));
  };
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}
