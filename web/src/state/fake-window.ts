// What the stores use of a window of 1366 × 768, for tests. Import it first: modules read it as they load.
import "../sync/fake-browser";
import { beforeEach, vi } from "vitest";

const entries: unknown[] = [];
const popping = new EventTarget();

function stubWindow(): void {
  entries.splice(0, Infinity, null);
  const globals = {
    innerWidth: 1366,
    innerHeight: 768,
    // With reduced motion, the camera is where it is going at once.
    matchMedia: (query: string) => ({ matches: query.includes("reduced-motion"), addEventListener() {} }),
    cancelAnimationFrame() {},
    addEventListener: popping.addEventListener.bind(popping),
    removeEventListener: popping.removeEventListener.bind(popping),
    document: { visibilityState: "visible" },
    location: { pathname: "/h/hole", search: "" },
    history: {
      get state() {
        return entries.at(-1);
      },
      pushState: (state: unknown) => entries.push(structuredClone(state)),
      replaceState: (state: unknown) => entries.splice(-1, 1, structuredClone(state)),
      back() {
        entries.pop();
        popping.dispatchEvent(new Event("popstate"));
      },
    },
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
}

stubWindow();
beforeEach(stubWindow);
