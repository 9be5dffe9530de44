import { lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/test.ts";

const ENDPOINT = ["--url", "http://127.0.0.1:9/v1", "--model", "tiny"];
const names = async (sandbox) => (await sandbox.ctl("responder", "list")).responders.map(({ name }) => name);

test("adding and removing keep the rest of config.toml, and hand edits count", async ({ sandbox }) => {
  const before = "# Mine\r\ntab_grace_seconds = 5 # short\r\n\r\n[library]\r\nrelated = false\r\n# rerank = true\r\n";
  const path = sandbox.write("dotfiles/rabbithole.toml", before);
  mkdirSync(sandbox.dir);
  symlinkSync(path, join(sandbox.dir, "config.toml"));
  expect(await names(sandbox)).toEqual([]);
  await sandbox.ctl("responder", "add", 'a/"b"', ...ENDPOINT);
  await sandbox.ctl("responder", "add", "c", "--", "cat");
  await sandbox.ctl("responder", "add", 'a/"b"', ...ENDPOINT, "--only-when-named");
  expect((await sandbox.ctl("responder", "list")).responders).toMatchObject([{ name: 'a/"b"', standby: false }, { destination: "cat", location: "command" }]);
  expect(readFileSync(path, "utf8").slice(0, before.length)).toBe(before);
  expect([statSync(path).mode & 0o777, lstatSync(join(sandbox.dir, "config.toml")).isSymbolicLink()]).toEqual([0o600, true]);
  for (const name of ['a/"b"', "c"]) await sandbox.ctl("responder", "remove", name);
  expect(readFileSync(path, "utf8").trimEnd()).toBe(before.trimEnd());

  sandbox.write(path, '\uFEFF[[responders]]\nname = "far"\nurl = "https://models.example/v1"\nmodel = "big"');
  await expect.poll(async () => (await sandbox.ctl("responder", "list")).responders).toMatchObject([{ destination: "models.example", location: "remote" }]);
  await sandbox.ctl("responder", "add", "near", ...ENDPOINT);
  expect(await names(sandbox)).toEqual(["far", "near"]);
});

test("what cannot work is refused, with the cause", async ({ sandbox }) => {
  const refusals: [string[], RegExp][] = [
    [["add", "x"], /--url.*--preset/],
    [["add", "x", "--url", "localhost:11434", "--model", "m"], /address like/],
    [["add", " ", ...ENDPOINT], /name is one line/],
    [["add", "x", ...ENDPOINT, "--context-tokens", "10"], /from 2048/],
    [["add", "x", ...ENDPOINT, "--timeout", "0"], /above 0/],
    [["add", "x", ...ENDPOINT, "--key-env", "sk-pasted"], /^(?!.*sk-pasted).*is not set/],
    [["add", "x", "--", "no-such-program"], /no-such-program is not a program/],
    [["remove", "x"], /No responder is named/],
  ];
  for (const [words, reason] of refusals) await expect(sandbox.ctl("responder", ...words)).rejects.toThrow(reason);
  const path = sandbox.write(".rabbithole/config.toml", "port = [");
  await expect(sandbox.ctl("responder", "add", "x", ...ENDPOINT)).rejects.toThrow(/config.toml cannot be used \(line 1/);
  expect(readFileSync(path, "utf8")).toBe("port = [");
});
