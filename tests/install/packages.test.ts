// The tarball and the .deb that `packaging/build` makes of the programs under test.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe } from "vitest";
import { filesIn } from "../support/files.ts";
import { binaries, repository } from "../support/sandbox.ts";
import { answeringAgent, listeningAgent } from "../support/scenes.ts";
import { expect, test } from "../support/test.ts";
import { execute, mainLoop } from "./support/installed.ts";

const out = realpathSync(mkdtempSync(join(tmpdir(), "rh-packages-")));
const built = (ending: string) => join(out, readdirSync(out).find((name) => name.endsWith(ending))!);
const unpacked = () => built(".tar.gz").replace(".tar.gz", "");

beforeAll(async () => {
  const env = { ...process.env, RABBITHOLE_BIN_DIR: binaries, RABBITHOLE_FAST_PACKAGES: "1" };
  await execute(join(repository, "packaging/build"), [out], { env });
  await execute("tar", ["-xzf", built(".tar.gz"), "-C", out]);
}, 600_000);
afterAll(() => rmSync(out, { recursive: true }));

async function succeeds(run: Promise<{ code: number | null; stderr: string }>) {
  const { code, stderr } = await run;
  expect(code, stderr).toBe(0);
}

function tarball(sandbox) {
  const prefix = join(sandbox.home, "my programs");
  return {
    prefix,
    install: () => succeeds(sandbox.run("install.sh", ["--prefix", prefix], { binaries: unpacked() })),
    uninstall: () => succeeds(sandbox.run("uninstall.sh", [], { binaries: join(prefix, "share/rabbithole") })),
  };
}

/** The real dpkg, on a root of its own, which has no libc to depend on. */
function deb(sandbox) {
  const root = join(sandbox.home, "root");
  mkdirSync(join(root, "var/lib/dpkg"), { recursive: true });
  const options = [`--root=${root}`, `--log=${root}/log`, "--force-not-root,depends,bad-path,unsafe-io"];
  return {
    prefix: join(root, "usr"),
    install: () => execute("dpkg", [...options, "--install", built(".deb")]),
    uninstall: () => execute("dpkg", [...options, "--purge", "rabbithole"]),
  };
}

const hasDpkg = spawnSync("dpkg-shlibdeps", ["--version"]).status === 0;

describe.each(hasDpkg ? [{ kind: tarball }, { kind: deb }] : [{ kind: tarball }])("$kind.name", ({ kind }) => {
  test("runs the main loop, and uninstalling leaves the holes", async ({ sandbox, page }) => {
    const { prefix, install, uninstall } = kind(sandbox);
    await install();
    const names = filesIn(prefix).map((name) => basename(name, ".gz"));
    const extras = ["rabbitholed.1", "rabbitholectl-setup.1", "rh.1", "_rh", "rabbitholectl.fish", "SKILL.md", "THIRD-PARTY-LICENCES"];
    expect(names).toEqual(expect.arrayContaining(extras));
    const holeId = await mainLoop(sandbox, page, join(prefix, "bin"));
    const before = await sandbox.ctl("show", holeId);

    await uninstall();
    expect(existsSync(prefix) ? filesIn(prefix) : []).toEqual([]);
    await sandbox.ctl("restart");
    expect(await sandbox.ctl("show", holeId)).toEqual(before);
  });

  test("an upgrade in the middle of an answer loses nothing", async ({ sandbox }) => {
    const { prefix, install } = kind(sandbox);
    const installed = { binaries: join(prefix, "bin") };
    await install();
    await succeeds(sandbox.run("rabbitholectl", ["start"], installed));
    const writer = await answeringAgent(sandbox, installed);
    const listener = await listeningAgent(sandbox, installed);
    await writer.agent.chunk(writer.request, "Before,");
    const queued = await sandbox.ask(writer.hole_id, "And then?");

    let [written, isUpgrading] = ["Before,", true];
    const upgrade = install().finally(() => (isUpgrading = false));
    // oxlint-disable-next-line no-unmodified-loop-condition -- the upgrade ends it
    while (isUpgrading) {
      const chunk = ` ${written.length}`;
      await writer.agent.chunk(writer.request, chunk);
      written += chunk;
    }
    await upgrade;
    // A file that the daemon parses by running itself, though its own program has been replaced.
    await sandbox.ctl("open", sandbox.write("table.csv", "a,b\n1,2\n"));
    // The shims, whose program has been replaced too, must be able to start the new daemon.
    await sandbox.killDaemon();

    expect(await writer.agent.finish(writer.request, " after.", "Whole")).toMatchObject({ ...queued, question: "And then?" });
    expect(await sandbox.card(writer.hole_id, writer.node_id)).toMatchObject({ status: "answered", markdown: `${written} after.` });
    await sandbox.ask(listener.hole_id, "Still there?");
    expect(await listener.event).toMatchObject({ question: "Still there?" });
  });
});

test("the tarball's uninstaller takes out its own registration and no other", async ({ sandbox }) => {
  const { prefix, install, uninstall } = tarball(sandbox);
  const servers = () => Object.keys(JSON.parse(readFileSync(join(sandbox.home, ".cursor/mcp.json"), "utf8")).mcpServers);
  for (const [programs, left] of [[binaries, ["rabbithole"]], [join(prefix, "bin"), []]]) {
    await install();
    await succeeds(sandbox.run("rabbitholectl", ["setup", "cursor", "--yes"], { binaries: programs }));
    await uninstall();
    expect(servers()).toEqual(left);
  }
});

test("the tarball does not overwrite another program named rh", async ({ sandbox }) => {
  const other = sandbox.write("local/bin/rh", "#!/bin/sh\n", 0o755);
  const refused = await sandbox.run("install.sh", ["--prefix=~/local"], { binaries: unpacked() });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`${other} is another program`) });
  expect(readFileSync(other, "utf8")).toBe("#!/bin/sh\n");
});

test.runIf(hasDpkg)("the .deb names this architecture and the libraries it needs", async () => {
  const architecture = (await execute("dpkg", ["--print-architecture"])).stdout.trim();
  const { stdout } = await execute("dpkg-deb", ["--field", built(".deb"), "Architecture", "Depends"]);
  expect(stdout).toMatch(new RegExp(`^Architecture: ${architecture}\nDepends: libc6 \\(>= [\\d.]+\\), libgcc-s1.*\n$`));
});

test("every link between the pages of the packaged manual leads somewhere", () => {
  const docs = join(unpacked(), "share/doc/rabbithole/docs");
  const pages = readdirSync(docs).filter((name) => name.endsWith(".md"));
  const links = pages.flatMap((name) => [...readFileSync(join(docs, name), "utf8").matchAll(/\]\(([\w-]*\.[\w./-]+)[#)]/g)].map(([, link]) => link));
  expect(links).toContain("limits.md");
  expect(links.filter((link) => !existsSync(join(docs, link)))).toEqual([]);
});

test("every bundled crate, npm package, font and table comes with its licence's text", () => {
  const notices = readFileSync(join(unpacked(), "share/doc/rabbithole/THIRD-PARTY-LICENCES"), "utf8");
  const [list, ...texts] = notices.split(/^=+ \[\d+\] =+$/m);
  const textsOf = (title: string) => {
    const part = list.split("\n\n").find((lines) => lines.startsWith(title)) ?? "";
    return [...part.matchAll(/\[(\d+)\]/g)].map(([, number]) => texts[Number(number) - 1]).join("");
  };
  const { dependencies } = JSON.parse(readFileSync(join(repository, "web/package.json"), "utf8"));
  for (const name of [...Object.keys(dependencies), "tokio", "rmcp", "libsqlite3-sys", "rten"]) {
    expect(textsOf(`${name} `), name).toMatch(/permission|licen[cs]e|redistribution/i);
  }
  expect(textsOf("The KaTeX fonts")).toContain("SIL OPEN FONT LICENSE");
  expect(textsOf("pdfjs-dist ")).toMatch(/Liberation/);
  expect(textsOf("hayro-cmap ")).toContain("Adobe");
  expect(textsOf("selectors ")).toContain("Mozilla Public License");
  expect([textsOf("proptest "), textsOf("vitest ")]).toEqual(["", ""]);
});
