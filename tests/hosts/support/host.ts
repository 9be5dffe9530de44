// A real host on the sandbox's machine, with our shim registered and a scripted model behind it.

import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Sandbox } from "../../support/sandbox.ts";
import { requireLoopbackOnly } from "./isolation.ts";
import { type Dialect, Model } from "./model.ts";

export const DUMMY_KEY = "dummy-key";

/** What differs by host. */
export interface Driver {
  title: string;
  /** Its command, and its name for `rabbitholectl setup`. */
  program: string;
  /** What the canvas calls its agent. */
  author: string;
  /** The bytes of a result that the shim allows this host. */
  budget: number;
  dialect: Dialect;
  env(modelUrl: string): Record<string, string>;
  /** Points the host at the model. Returns the file that it wrote. */
  configure(sandbox: Sandbox, modelUrl: string): string;
  /** What its user does to that file after `setup`. */
  alter?(config: string): string;
  /** The arguments that run one prompt with nobody at the terminal. */
  run(prompt: string): string[];
}

function launch(sandbox: Sandbox, program: string, args: string[], more: Record<string, string>) {
  requireLoopbackOnly();
  const [cwd, TMPDIR] = ["project", "tmp"].map((name) => join(sandbox.home, name));
  for (const folder of [cwd, TMPDIR]) mkdirSync(folder, { recursive: true });
  const env = { HOME: sandbox.home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, TMPDIR, ...more };
  const path = join(import.meta.dirname, "../node_modules/.bin", program);
  // A group of its own, because each host is a launcher with the real program under it.
  const child = spawn(path, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  let [stdout, stderr, running] = ["", "", true];
  child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  const ended = new Promise<{ code: number | null; stdout: string; stderr: string }>((done) => {
    child.on("error", (error) => (stderr += error.message));
    child.on("close", (code) => {
      running = false;
      done({ code, stdout, stderr });
    });
  });
  const kill = () => {
    try {
      if (running && child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has exited, and its pipes are about to close.
    }
    return ended;
  };
  sandbox.cleanups.push(kill);
  return { ended, kill };
}

/** Has `setup` write the entry and the skill, then adds the test's flags after its `--dir`. */
async function register(sandbox: Sandbox, driver: Driver, modelUrl: string, shimFlags: string[]) {
  const file = driver.configure(sandbox, modelUrl);
  await sandbox.ctl("setup", driver.program, "--skill", "--yes");
  const dirFlag = JSON.stringify(`--dir=${sandbox.dir}`);
  const config = readFileSync(file, "utf8").replace(dirFlag, [dirFlag, ...shimFlags.map((flag) => `"${flag}"`)].join(", "));
  writeFileSync(file, driver.alter?.(config) ?? config);
}

/** Resolves once the host has put the prompt to the model. */
export async function startHost(sandbox: Sandbox, driver: Driver, shimFlags: string[] = []) {
  const model = await Model.start(sandbox, driver.dialect);
  const env = driver.env(model.url);
  await register(sandbox, driver, model.url, ["--no-browser", ...shimFlags]);
  const { ended, kill } = launch(sandbox, driver.program, driver.run("Open a rabbithole."), env);
  void ended.then(({ code, stdout, stderr }) => model.fail(new Error(`The host ended with ${code}:\n${stdout}${stderr}`)));
  await model.prompt();
  return { model, ended, kill };
}
