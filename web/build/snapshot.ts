// Builds what the daemon makes an HTML export from: `snapshot/page.html` and the parts that it may add.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, type Plugin, type Rolldown, type UserConfig } from "vite";
import { browserEntities } from "./entities.ts";

const root = join(import.meta.dirname, "..");
const source = (name: string) => join(root, "src/app/snapshot", name);
const read = (path: string) => readFileSync(join(root, path), "utf8");
const pack = (text: string) => gzipSync(text, { level: 9 }).toString("base64");

const NETWORK_CODE = /\b(?:fetch\(|WebSocket|XMLHttpRequest|EventSource|sendBeacon|import\()/;

async function bundle(entry: string, shared: UserConfig): Promise<{ script: string; style: string }> {
  const { output } = (await build({
    ...shared,
    root,
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    mode: "snapshot",
    // What loads on demand is for the live page. Any import of it that is left fails the check below.
    plugins: [browserEntities(), { name: "nothing-on-demand", resolveDynamicImport: () => false }],
    resolve: { alias: [{ find: /^\.\.?\/libraries$/, replacement: source("libraries.ts") }] },
    build: {
      ...shared.build,
      write: false,
      cssCodeSplit: false,
      modulePreload: false,
      rolldownOptions: { input: source(entry), output: { format: "iife" } },
    },
  })) as Rolldown.RolldownOutput;
  const style = output.find((file) => file.type === "asset")?.source ?? "";
  return { script: output[0].code, style: String(style) };
}

/** Only these very scripts may run, and only a document's own images may come from elsewhere. */
function policy(scripts: string[]): string {
  const hashes = scripts.map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return [
    "default-src 'none'",
    `script-src ${hashes.join(" ")}`,
    "style-src 'unsafe-inline'",
    "img-src data: http: https:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

async function snapshotFiles(shared: UserConfig): Promise<Record<string, string>> {
  const [app, loader, highlighter] = await Promise.all([
    bundle("main.tsx", shared),
    bundle("loader.ts", shared),
    bundle("highlighter.ts", shared),
  ]);
  const network = NETWORK_CODE.exec(app.script);
  if (network) throw new Error(`The snapshot must hold no network code, but has "${network[0]}". Put it behind IS_LIVE.`);

  const parts = {
    maths: read("node_modules/katex/dist/katex.min.js"),
    code: highlighter.script,
    mermaid: read("node_modules/mermaid/dist/mermaid.min.js"),
  };
  const blanks: Record<string, string> = {
    policy: policy([loader.script, app.script, ...Object.values(parts)]),
    icon: `data:image/svg+xml;base64,${btoa(read("public/icon.svg"))}`,
    code: pack(`${app.style}\0${app.script}`),
    loader: loader.script,
  };
  const files = Object.entries(parts).map(([name, script]) => [
    name,
    `<script id="part-${name}" type="text/plain">${pack(script)}</script>`,
  ]);
  return { ...Object.fromEntries(files), page: read("src/app/snapshot/page.html").replace(/%(\w+)%/g, (_, name) => blanks[name]!) };
}

export function snapshot(shared: UserConfig): Plugin {
  return {
    name: "snapshot",
    apply: "build",
    async generateBundle() {
      for (const [name, html] of Object.entries(await snapshotFiles(shared))) {
        this.emitFile({ type: "asset", fileName: `snapshot/${name}.html`, source: html });
      }
    },
  };
}
