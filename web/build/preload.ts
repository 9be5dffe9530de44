import type { Plugin } from "vite";

/** The entry imports the app on demand only so that it can run first. This has the browser fetch both at once. */
export function preloadApp(): Plugin {
  return {
    name: "preload-app",
    apply: "build",
    transformIndexHtml(html, { bundle = {} }) {
      const app = Object.values(bundle).find((file) => file.type === "chunk" && file.moduleIds.some((id) => id.endsWith("/app/start.tsx")));
      if (app?.type !== "chunk") throw new Error("The build has no chunk for app/start.tsx.");
      const link = (rel: string, file: string) => ({ tag: "link", injectTo: "head" as const, attrs: { rel, crossorigin: true, href: `/${file}` } });
      return [
        ...[app.fileName, ...app.imports].filter((file) => !html.includes(file)).map((file) => link("modulepreload", file)),
        ...[...(app.viteMetadata?.importedCss ?? [])].map((file) => link("stylesheet", file)),
      ];
    },
  };
}
