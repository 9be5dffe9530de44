import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The files at any depth, as paths from `folder`. */
export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => lstatSync(join(folder, name)).isFile());

/** The files that have these bytes anywhere in them. */
export const filesHolding = (folder: string, bytes: string | Buffer) =>
  filesIn(folder).filter((name) => readFileSync(join(folder, name)).includes(bytes));
