// Ways to look at a hole that the document tests share.

import { readFileSync } from "node:fs";
import { fixture, type Sandbox } from "../support/sandbox.ts";
import { expect } from "../support/test.ts";

export const sample = (path: string) => readFileSync(fixture(path));

/** The outline, with each card's `markdown`, and the `root` card. */
export async function whole(sandbox: Sandbox, holeId: string) {
  const outline = await sandbox.api("GET", `/holes/${holeId}`);
  const { bodies } = await sandbox.api("POST", `/holes/${holeId}/bodies`, { ids: outline.nodes.map(({ id }) => id) });
  for (const node of outline.nodes) node.markdown = bodies[node.id];
  return { ...outline, root: outline.nodes.find(({ id }) => id === outline.hole.root_id) };
}

/** Runs `rabbitholectl open`, and returns the whole hole. */
export const open = async (sandbox: Sandbox, ...args: string[]) => whole(sandbox, (await sandbox.ctl("open", ...args)).hole_id);

export const holes = async (sandbox: Sandbox) => (await sandbox.api("GET", "/holes")).holes;

export async function holeTitled(sandbox: Sandbox, title: string) {
  const find = async () => (await holes(sandbox)).find((hole) => hole.title === title);
  await expect.poll(find).toBeDefined();
  return find();
}

export const asset = async (sandbox: Sandbox, holeId: string, name: string) =>
  (await sandbox.request("GET", `/holes/${holeId}/assets/${name}`)).bytes;

/** Exports to `out/FORMAT`. Returns the file's text, or an Obsidian folder's path. */
export async function exported(sandbox: Sandbox, holeId: string, format: string, ...flags: string[]) {
  const { path } = await sandbox.ctl("export", holeId, "--format", format, "-o", `out/${format}`, ...flags);
  return format === "obsidian" ? path : readFileSync(path, "utf8");
}

export function pngSize(png: Buffer) {
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}
