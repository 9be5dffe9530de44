import { defineConfig } from "vite";

export default defineConfig({
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  build: {
    target: "es2023",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    // The daemon compresses the output, and the large chunks are loaded on demand.
    reportCompressedSize: false,
    chunkSizeWarningLimit: 4000,
  },
});
