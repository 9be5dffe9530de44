// Serves the fonts, character maps, colour profiles and decoders that pdf.js fetches when a file needs them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const PACKAGE = join(import.meta.dirname, "../node_modules/pdfjs-dist");
const FOLDERS = ["cmaps", "iccs", "standard_fonts", "wasm"];

export function pdfData(): Plugin {
  // Browsers keep everything under `assets` for good, so the folder is named after the version.
  const { version } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  return {
    name: "pdf-data",
    apply: "build",
    generateBundle() {
      for (const folder of FOLDERS) {
        for (const name of readdirSync(join(PACKAGE, folder))) {
          const source = readFileSync(join(PACKAGE, folder, name));
          this.emitFile({ type: "asset", fileName: `assets/pdfjs-${version}/${folder}/${name}`, source });
        }
      }
    },
  };
}
