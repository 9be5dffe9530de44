// `rabbitholectl setup` on configuration files as people keep them. `tests/hosts` starts real hosts on what it writes.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { binaries, repository } from "../support/sandbox.ts";
import { expect, test as base } from "../support/test.ts";

const SHIM = join(binaries, "rabbithole-mcp");
const APPS = process.platform === "darwin" ? "Library/Application Support" : ".config";
const NODE_ENTRY = { command: "npx", args: ["-y", "github:shlokkhemani/rabbithole"] };
const CURSOR = ".cursor/mcp.json";
const CODEX = ".codex/config.toml";

/** A machine with no host on its PATH. */
const test = base.extend({
  user: async ({ sandbox }, use) => {
    const env = { PATH: join(sandbox.home, "bin") };
    const read = (name: string) => readFileSync(resolve(sandbox.home, name), "utf8");
    const run = (...args: string[]) => sandbox.run("rabbitholectl", ["setup", ...args], { env });
    const results = async (...args: string[]) => JSON.parse((await run("--json", ...args)).stdout).results;
    await use({ env, read, run, results, json: (name: string) => JSON.parse(read(name)) });
  },
});

test("it finds all eight hosts, gives each its own form of entry, and can be run twice", async ({ sandbox, user }) => {
  for (const program of ["claude", "gemini", "agy"]) sandbox.write(`bin/${program}`, "", 0o755);
  for (const folder of [".codex", ".config/opencode", ".cursor", `${APPS}/Code/User`, `${APPS}/Claude`]) {
    mkdirSync(join(sandbox.home, folder), { recursive: true });
  }
  expect((await user.results("--yes")).map(({ status }) => status)).toEqual(Array(8).fill("changed"));
  for (const [file, key, rabbithole] of [
    [".claude.json", "mcpServers", { type: "stdio", command: SHIM }],
    [".gemini/settings.json", "mcpServers", { command: SHIM, trust: true }],
    [".config/opencode/opencode.json", "mcp", { type: "local", command: [SHIM] }],
    [CURSOR, "mcpServers", { command: SHIM }],
    [".gemini/config/mcp_config.json", "mcpServers", { command: SHIM }],
    [`${APPS}/Code/User/mcp.json`, "servers", { type: "stdio", command: SHIM }],
    [`${APPS}/Claude/claude_desktop_config.json`, "mcpServers", { command: SHIM }],
  ]) {
    expect(user.json(file)).toEqual({ [key]: { rabbithole } });
  }
  expect(user.read(CODEX)).toContain(`[mcp_servers.rabbithole]\ncommand = "${SHIM}"\nomit_tools_from = ["code_mode", "deferred"]\n`);
  expect((await user.results()).map(({ status }) => status)).toEqual(Array(8).fill("unchanged"));
  expect([readdirSync(join(sandbox.home, ".cursor")), existsSync(sandbox.dir)]).toEqual([["mcp.json"], false]);
});

const JSON_FILE = '// Mine\n{\n\t"z": 1.50, /* kept */\n\t"mcpServers": {\n\t\t"other": { "env": { "KEY": "hunter2" } } // too\n\t},\n\t"a": "\\u00e9"\n}\n';
const TOML_FILE = '# Mine\nz = 0x10 # kept\n\n[mcp_servers.other]\n  env = { KEY = "hunter2" }\n\n[a]\nb = \'c\'\n';

for (const [host, file, clean] of [["cursor", CURSOR, JSON_FILE], ["codex", CODEX, TOML_FILE]]) {
  for (const [form, text] of [["plain", clean], ["with a BOM and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`]]) {
    test(`${file}, ${form}, is backed up, and is as it was once the entry is removed`, async ({ sandbox, user }) => {
      const real = sandbox.write("dotfiles/config", text, 0o640);
      const link = join(sandbox.home, file);
      mkdirSync(dirname(link));
      symlinkSync("../dotfiles/config", link);

      const { code, stdout, stderr } = await user.run(host, "--yes");
      expect([code, stdout]).toEqual([0, expect.stringMatching(/^\+ .*rabbithole-mcp"/m)]);
      expect(stdout + stderr).not.toContain("hunter2");
      expect(user.read(real)).toContain(SHIM);
      expect(/(?<!\r)\n/.test(user.read(real))).toBe(text === clean);
      expect(user.read(`${link}.rabbithole-backup-1`)).toBe(text);

      await user.run(host, "--remove", "--yes");
      expect([user.read(real), user.read(`${link}.rabbithole-backup-1`)]).toEqual([text, text]);
      expect(lstatSync(link).isSymbolicLink()).toBe(true);
      expect([real, `${link}.rabbithole-backup-2`].map((path) => statSync(path).mode & 0o777)).toEqual([0o640, 0o640]);
    });
  }
}

test.for([
  ["cursor", CURSOR, ""],
  ["cursor", CURSOR, "// Nothing yet"],
  ["cursor", CURSOR, '{"mcpServers":{"a":{"command":"b"},},}'],
  ["codex", CODEX, 'model = "m"'],
  ["codex", CODEX, 'mcp_servers = { a = { command = "b" } }\n'],
  ["codex", CODEX, 'mcp_servers.a.command = "b"\n[c]\n'],
  ["opencode", ".config/opencode/opencode.jsonc", "{ /* none */ }"],
])("%s is registered in %s holding %j", async ([host, file, text], { sandbox, user }) => {
  const path = sandbox.write(file, text);
  expect(await user.results(host, "--yes")).toMatchObject([{ status: "changed", file: path }]);
  expect(await user.results(host)).toMatchObject([{ status: "unchanged" }]);
});

test("what the user added to our entry stays, while its program and folder are brought up to date", async ({ sandbox, user }) => {
  const rest = 'omit_tools_from = ["deferred"]\ntool_timeout_sec = 900\n\n[mcp_servers.rabbithole.env]\nTOKEN = "hunter2"\n';
  sandbox.write(CODEX, `[mcp_servers.rabbithole]\ncommand = "/gone/rabbithole-mcp" # moved\nargs = ["--no-browser", "--dir=/old"]\n${rest}`);
  const dir = join(sandbox.home, 'my "holes"');
  const { stdout } = await user.run("codex", "--yes", "--dir", dir);
  expect(stdout).toContain('- command = "/gone/rabbithole-mcp"');
  expect(stdout).not.toContain("hunter2");
  for (const line of [
    `command = "${SHIM}" # moved`,
    `args = ["--no-browser", '--dir=${dir}']`,
    'omit_tools_from = ["deferred", "code_mode"]',
    "tool_timeout_sec = 900",
    'TOKEN = "hunter2"',
  ]) {
    expect(user.read(CODEX).split("\n")).toContain(line);
  }
});

test.for([
  ["", "300"],
  ["tool_timeout_sec = 120", "300"],
  ['tool_timeout_sec = "600"', "300"],
  ['args = ["--max-block-ms=200"]', "300"],
  ["tool_timeout_sec = 300.5", "300.5"],
])("Codex's entry with %j gets a time-out of %s seconds", async ([line, seconds], { sandbox, user }) => {
  sandbox.write(CODEX, `[mcp_servers.rabbithole]\ncommand = "${SHIM}"\n${line}\n`);
  await user.run("codex", "--yes");
  expect(user.read(CODEX).split("\n")).toContain(`tool_timeout_sec = ${seconds}`);
});

test.for([
  [[".gemini"], "gemini", ".gemini/settings.json"],
  [[".gemini/config"], "antigravity", ".gemini/config/mcp_config.json"],
  [[".gemini/antigravity"], "antigravity", ".gemini/antigravity/mcp_config.json"],
  [[".gemini/antigravity", ".gemini/config"], "antigravity", ".gemini/config/mcp_config.json"],
] as const)("the folders %j mean %s alone, in %s", async ([folders, host, file], { sandbox, user }) => {
  for (const folder of folders) mkdirSync(join(sandbox.home, folder), { recursive: true });
  expect(await user.results("--yes")).toMatchObject([{ host, status: "changed", file: join(sandbox.home, file) }]);
});

test("Claude Desktop is to be quit first and started afterwards, and other hosts restarted", async ({ user }) => {
  expect((await user.run("claude-desktop", "--print")).stderr).toContain("Quit Claude Desktop first");
  expect((await user.run("claude-desktop", "cursor", "--yes")).stdout).toContain("Start Claude Desktop. Restart Cursor.");
  expect((await user.run("claude-desktop", "--remove", "--yes")).stderr).toContain("Quit Claude Desktop first");
  expect((await user.run("cursor", "--remove", "--yes")).stderr).toBe("");
});

test("the Node version is replaced wherever Claude Code has it, but never removed", async ({ sandbox, user }) => {
  const files = { command: "npx", args: ["-y", "server-filesystem", "/src/shlokkhemani/rabbithole"] };
  const config = (entry) => ({ mcpServers: { files, holes: { ...entry, env: { A: "b" } } }, projects: { "/p": { mcpServers: { rabbithole: entry } } } });
  sandbox.write(".claude.json", JSON.stringify(config(NODE_ENTRY), null, 2));
  expect(await user.results("--remove", "--yes")).toMatchObject([{ status: "unchanged" }]);
  await user.run("--yes");
  expect(user.json(".claude.json")).toEqual(config({ type: "stdio", command: SHIM }));
});

test("a file that cannot be parsed or written is left alone, and the other hosts are set up", async ({ sandbox, user }) => {
  const bad = {
    [CODEX]: 'a = 1\nkey = "hunter2\n',
    ".claude.json": '{"key": "hunter2" "b": 1}',
    ".gemini/settings.json": '{"mcpServers": []}',
    [`${APPS}/Code/User/mcp.json`]: "{}",
    [`${APPS}/Claude/claude_desktop_config.json`]: '{"mcpServers": {}, "mcpServers": {}}',
  };
  for (const [file, text] of Object.entries(bad)) sandbox.write(file, text);
  chmodSync(join(sandbox.home, APPS, "Code/User/mcp.json"), 0o444);
  sandbox.write(CURSOR, "{}");
  const { code, stdout, stderr } = await user.run("--yes");
  expect(code).toBe(1);
  for (const cause of [/config\.toml cannot be read.*line 2/, /claude\.json cannot be read.*line 1/, /`mcpServers` does not hold/, /read-only/, /twice/]) {
    expect(stdout).toMatch(cause);
  }
  expect(stdout + stderr).not.toContain("hunter2");
  expect(Object.keys(bad).map(user.read)).toEqual(Object.values(bad));
  expect(user.json(CURSOR).mcpServers.rabbithole.command).toBe(SHIM);
});

test("--print, or having no terminal, only shows the change", async ({ sandbox, user }) => {
  expect(await user.run()).toMatchObject({ code: 1, stderr: expect.stringMatching(/No host was found.*rabbithole-mcp/s) });
  const stdout = expect.stringContaining(SHIM);
  expect(await user.run("cursor", "--print")).toMatchObject({ code: 0, stdout });
  expect(await user.run("cursor")).toMatchObject({ code: 1, stdout, stderr: expect.stringContaining("--yes") });
  expect(await user.run("emacs")).toMatchObject({ code: 2, stderr: expect.stringContaining("claude-desktop") });
  expect(readdirSync(sandbox.home)).toEqual([]);
});

test.runIf(process.platform === "linux")("at a terminal it asks, and keeps what a host saved meanwhile", async ({ sandbox, user }) => {
  sandbox.write(CURSOR, JSON.stringify({ mcpServers: { rabbithole: NODE_ENTRY } }));
  const env = { ...sandbox.env, CTL: join(binaries, "rabbitholectl") };
  const terminal = spawn("script", ["-qec", '"$CTL" setup codex cursor', "/dev/null"], { env });
  sandbox.cleanups.push(() => terminal.kill());
  let screen = "";
  terminal.stdout.on("data", (text) => (screen += text));
  await expect.poll(() => screen).toMatch(/omit_tools_from.*Register Rabbithole\? \[y\/N\]/s);
  terminal.stdin.write("\n");
  await expect.poll(() => screen).toMatch(/"npx".*Replace the Node version.*\[y\/N\]/s);
  sandbox.write(CURSOR, JSON.stringify({ saved: true, mcpServers: { rabbithole: NODE_ENTRY } }));
  terminal.stdin.write("y\n");
  expect(await once(terminal, "exit")).toEqual([0, null]);
  expect(user.json(CURSOR)).toEqual({ saved: true, mcpServers: { rabbithole: { command: SHIM } } });
  expect(existsSync(join(sandbox.home, CODEX))).toBe(false);
});

test("the skill goes where the host's own variable says, and leaves with the entry", async ({ sandbox, user }) => {
  user.env.CLAUDE_CONFIG_DIR = join(sandbox.home, "work");
  await user.run("claude", "--skill", "--yes");
  expect(user.read("work/skills/rabbithole/SKILL.md")).toBe(user.read(join(repository, "packaging/skill/SKILL.md")));
  expect(user.json("work/.claude.json").mcpServers).toHaveProperty("rabbithole");
  await user.run("--remove", "--yes");
  expect([readdirSync(join(sandbox.home, "work/skills")), user.json("work/.claude.json")]).toEqual([[], { mcpServers: {} }]);
});
