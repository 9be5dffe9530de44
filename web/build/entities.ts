import { join } from "node:path";
import type { Plugin } from "vite";

/** Only in a build, since unit tests have no DOM. */
export function browserEntities(): Plugin {
  return {
    name: "browser-entities",
    apply: "build",
    enforce: "pre",
    resolveId: {
      filter: { id: /^entities$/ },
      handler: (_, importer) => (importer?.includes("/markdown-it/") ? join(import.meta.dirname, "../src/model/markdown/entities.ts") : null),
    },
  };
}
