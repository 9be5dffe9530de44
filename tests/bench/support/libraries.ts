// Libraries that take long to make, and so are kept between runs.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Postgres, skipsPostgres } from "../../fleet/support.ts";
import { binaries, repository } from "../../support/sandbox.ts";
import { inSandbox } from "./measure.ts";

/** Shares the embedding model with the library's own tests, so that it is downloaded once. */
export function withDefaultModel(folder: string) {
  const [cache, link] = [join(repository, "target/tmp/models"), join(folder, "library/models")];
  for (const path of [cache, join(folder, "library")]) mkdirSync(path, { recursive: true, mode: 0o700 });
  if (!existsSync(link)) symlinkSync(cache, link);
  return folder;
}

export const keptFolder = (name: string) => withDefaultModel(join(repository, "target/bench", name));

const run = (program: string, args: string[], env: object) =>
  execFileSync(join(binaries, program), args, { env: { ...process.env, ...env }, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

export const example = (name: string, args: string[], env = {}) => run(`examples/${name}`, args, env);

/** Copies the folder's library into a new Postgres, and gives `use` the variable that names it. */
export async function inPostgres(folder: string, use: (env: object) => unknown) {
  if (skipsPostgres) return console.log("Postgres is not installed, so it was skipped.");
  await inSandbox(async (sandbox) => {
    const postgres = new Postgres();
    sandbox.cleanups.push(() => postgres.dispose());
    // The vector index is meant to fit in memory, and the default is 128 MB.
    await postgres.sql(await postgres.start(), "ALTER SYSTEM SET shared_buffers = '2GB'");
    await postgres.crash();
    const env = { RABBITHOLE_LIBRARY_DATABASE_URL: await postgres.start() };
    run("rabbitholed", ["--dir", folder, "--library-copy"], env);
    await postgres.sql(env.RABBITHOLE_LIBRARY_DATABASE_URL, "VACUUM ANALYZE");
    await use(env);
  });
}
