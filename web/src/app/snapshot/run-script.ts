/** The page's policy lets this run only if the build listed its hash. */
export function runScript(code: string): void {
  document.head.append(Object.assign(document.createElement("script"), { textContent: code }));
}
