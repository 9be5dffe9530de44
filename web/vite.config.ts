import { defineConfig, type UserConfig } from "vite";
import { browserEntities } from "./build/entities.ts";
import { pdfData } from "./build/pdf-data.ts";
import { preloadApp } from "./build/preload.ts";
import { snapshot } from "./build/snapshot.ts";

const shared = {
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  build: {
    target: "es2023",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    // The daemon compresses the output, and the large chunks are loaded on demand.
    reportCompressedSize: false,
    chunkSizeWarningLimit: 4000,
  },
} satisfies UserConfig;

export default defineConfig({ ...shared, plugins: [browserEntities(), pdfData(), preloadApp(), snapshot(shared)] });
