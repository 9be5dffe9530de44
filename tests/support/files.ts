import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** The files at any depth, as paths from `folder`. */
export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => lstatSync(join(folder, name)).isFile());
