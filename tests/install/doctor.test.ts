import { closeSync, mkdirSync, openSync, readFileSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "../support/model.ts";
import { binaries, type RunOptions, type Sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";
import { copyPrograms } from "./copies.ts";

/** The checks by name, once the exit code is seen to agree with them. */
async function doctor(sandbox: Sandbox, options?: RunOptions) {
  const { code, stdout } = await sandbox.run("rabbitholectl", ["doctor", "--json"], options);
  const { ok, checks } = JSON.parse(stdout);
  const failed = checks.some(({ status }) => status === "failed");
  expect([ok, code]).toEqual([!failed, Number(failed)]);
  expect(stdout).not.toContain("secret");
  return { ok, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

const found = (status: string, detail: RegExp, fix?: RegExp) => ({ status, detail: expect.stringMatching(detail), ...(fix && { fix: expect.stringMatching(fix) }) });

test("a sound installation passes, and what is optional only warns", async ({ sandbox }) => {
  const ffmpeg = sandbox.write("bin/ffmpeg", "#!/bin/sh\n", 0o755);
  sandbox.env.PATH = `${binaries}:${sandbox.home}/bin`;
  const fine = Object.fromEntries(["daemon", "versions", "PATH", "settings", "database", "port", "service", "library database"].map((name) => [name, { status: "ok" }]));
  expect(await doctor(sandbox, { env: { RABBITHOLE_NO_BROWSER: "", BROWSER: "no-such-browser %s" } })).toMatchObject({
    ok: true,
    ...fine,
    ffmpeg: { status: "ok", detail: ffmpeg },
    tesseract: found("warning", /not on the daemon's PATH/, /apt install tesseract-ocr/),
    browser: found("warning", /no-such-browser cannot be found/, /BROWSER/),
  });
  expect((await sandbox.run("rabbitholectl", ["doctor"])).stdout).toMatch(/^ok +daemon +running[^]*\nwarn +tesseract .*\n +Fix: [^]*Nothing failed/);
});

test("a bad config.toml, daemon.env or port is named, and no key is shown", async ({ sandbox }) => {
  const taken = Number(new URL(await serve(sandbox, (_, response) => response.end())).port);
  sandbox.configure({ port: taken });
  expect((await doctor(sandbox)).port).toMatchObject(found("warning", new RegExp(`asks for ${taken}`), /restart/));
  sandbox.write(".rabbithole/config.toml", '\ufeff# Mine\r\nprot = "secret"\r\n');
  sandbox.write(".rabbithole/daemon.env", "A=1\nsecret\n");
  expect(await doctor(sandbox)).toMatchObject({
    daemon: { status: "ok" },
    settings: found("failed", /line 2: .*prot/, /Correct/),
    variables: found("failed", /line 2/, /restart/),
  });
});

test("damage is found under a running daemon, and explained when it cannot start", async ({ sandbox }) => {
  await sandbox.hole("Words to fill some pages. ".repeat(5000));
  await sandbox.ctl("restart");
  const path = join(sandbox.dir, "rabbithole.db");
  const file = openSync(path, "r+");
  writeSync(file, Buffer.alloc(16_384, 0xff), 0, 16_384, statSync(path).size - 65_536);
  closeSync(file);
  expect((await doctor(sandbox)).database).toMatchObject(found("failed", /damaged/, /backup/));

  await sandbox.ctl("stop");
  sandbox.write(".rabbithole/config.toml", '\nkey = "secret');
  expect(await doctor(sandbox)).toMatchObject({
    daemon: found("failed", /could not start.*damaged/, /rabbitholectl logs/),
    settings: found("failed", /line 2/),
    versions: { status: "ok" },
    browser: { status: "ok" },
  });
  sandbox.write("a file", "");
  expect((await doctor(sandbox, { env: { RABBITHOLE_DIR: "~/a file" } })).daemon).toMatchObject(found("failed", /cannot be used/));
});

test.runIf(process.platform === "linux")("programs that are old, missing or shadowed are named", async ({ sandbox }) => {
  const old = copyPrograms(sandbox, "old", ["rabbitholectl"], "0.0.1");
  expect((await doctor(sandbox, { env: { PATH: `${old}:${binaries}` } })).PATH).toMatchObject(found("warning", /old\/rabbitholectl \(0\.0\.1\)/, /before them/));
  copyPrograms(sandbox, "old", ["rh"]);
  const { code, stdout } = await sandbox.run("rabbitholectl", ["doctor"], { binaries: old });
  expect(code).toBe(1);
  for (const line of [/warn +daemon .*but this program is 0\.0\.1/, /FAIL +versions .*rabbitholed is missing/, /FAIL +versions .*rh is \d.*but this program is 0\.0\.1/]) {
    expect(stdout).toMatch(line);
  }
});

test("each host's registration is checked, and its fix works", async ({ sandbox }) => {
  sandbox.env.PATH = binaries;
  mkdirSync(join(sandbox.home, ".codex"));
  sandbox.write(".cursor/mcp.json", JSON.stringify({ mcpServers: { rabbithole: { command: join(sandbox.home, "gone/rabbithole-mcp") } } }));
  expect(await doctor(sandbox)).toMatchObject({
    Codex: found("warning", /not registered/, /setup codex/),
    Cursor: found("failed", /missing/, /setup cursor/),
  });
  await sandbox.ctl("setup", "codex", "cursor", "--yes");
  expect(await doctor(sandbox)).toMatchObject({ ok: true, Codex: { status: "ok" }, Cursor: { status: "ok" } });
});

test("configured endpoints are tried", async ({ sandbox }) => {
  const model = await scriptedModel(sandbox);
  const refusing = await serve(sandbox, (_, response) => response.writeHead(401).end());
  sandbox.write(".rabbithole/config.toml", `[library.embeddings]\nurl = "${refusing}/v1"\nmodel = "m"\nkey = "secret"\n`);
  await sandbox.ctl("responder", "add", "local", "--url", model.url, "--model", "tiny");
  expect(await doctor(sandbox, { env: { RH_LLM_BASE_URL: `${refusing}/v1`, RH_LLM_MODEL: "m", RH_LLM_API_KEY: "secret" } })).toMatchObject({
    "Responder local": { status: "ok" },
    "embedding endpoint": found("failed", /key/),
    "Research model": found("failed", /key/),
  });
});

test("a listener that could not start, and entries that cannot work, are named", async ({ sandbox }) => {
  const taken = new URL(await serve(sandbox, () => {})).host;
  sandbox.write(".rabbithole/config.toml", `[library.listener]\naddress = "${taken}"\n`);
  const codex = sandbox.write(".codex/config.toml", "");
  await sandbox.ctl("setup", "codex", "--yes");
  const written = readFileSync(codex, "utf8");
  sandbox.write(codex, written.replace("tool_timeout_sec = 300", ""));
  expect((await doctor(sandbox)).Codex).toMatchObject(found("warning", /lacks the setting tool_timeout_sec/, /setup codex/));
  sandbox.write(codex, written.replace("tool_timeout_sec = 300", "tool_timeout_sec = 60\nenabled = false"));
  expect(await doctor(sandbox)).toMatchObject({ listener: found("failed", /not served/, /Free the port/), Codex: found("warning", /time-out shorter/, /setup codex/) });
  expect((await sandbox.run("rabbitholectl", ["setup", "codex", "--yes"])).stderr).toContain("switched off");
  expect(await doctor(sandbox)).toMatchObject({ Codex: found("warning", /switched off/, /Switch it on/) });
});
