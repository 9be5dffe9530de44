import type { Sandbox } from "./sandbox.ts";

/** Keeps the daemon from fetching a model. Call it before the daemon starts. */
export function keywordsOnly(sandbox: Sandbox) {
  sandbox.configure({ library: { download: false } });
}

/** Each of the indented JSON documents that `rh` printed one after another. */
export const documents = (stdout: string) => stdout.split(/(?<=^\}\n)/m).map((json) => JSON.parse(json));

/** Runs `rh` and returns the last JSON that it printed, or throws what it complained of. */
export async function rh(sandbox: Sandbox, ...args: string[]) {
  const { code, stdout, stderr } = await sandbox.run("rh", args);
  if (code !== 0) throw new Error(stderr);
  return documents(stdout).at(-1);
}
