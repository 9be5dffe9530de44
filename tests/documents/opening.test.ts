import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { tinyPdf } from "../support/pdf.ts";
import { fixture, type Sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";
import { asset, holes, holeTitled, open, sample, whole } from "./helpers.ts";

const CAFE = "# Café\n\nA coffee costs €2.\n";

const pagesAt = (sandbox: Sandbox, pages: Record<string, [number, Record<string, string>, (string | Buffer)?]>) =>
  serve(sandbox, ({ url = "" }, response) => {
    const [status, headers, body] = pages[url] ?? [404, { "content-type": "text/html" }, "<p>Nothing here.</p>"];
    response.writeHead(status, headers).end(body);
  });

test("a file opens however it is saved and named", async ({ sandbox }) => {
  sandbox.write("my notes/🐇 wide.md", Buffer.from(`\ufeff${CAFE.replaceAll("\n", "\r\n")}`, "utf16le"));
  sandbox.write("legacy.md", Buffer.from(CAFE.replace("€", "\x80"), "latin1"));
  for (const path of ["~/my notes/🐇 wide.md", "my notes/../legacy.md"]) {
    expect((await open(sandbox, path)).root).toMatchObject({ title: "Café", markdown: CAFE });
  }
  const disguised = await open(sandbox, sandbox.write("download.txt", sample("documents/tides.docx")), "--title", "Mine");
  expect(disguised.root).toMatchObject({ title: "Mine", markdown: expect.stringContaining("The **Moon** pulls") });
  expect(Object.keys(disguised.assets)).toHaveLength(1);

  (await sandbox.agent()).open({ file_path: sandbox.write("dues.csv", "Port;Code\nNA;007\n") });
  expect((await whole(sandbox, (await holeTitled(sandbox, "dues")).hole_id)).root.markdown).toMatch(/\| NA +\| 007 +\|/);
});

test("stdin and uploads go the same way, and follow no file", async ({ sandbox }) => {
  const pipe = async (input: string | Buffer) => whole(sandbox, (await sandbox.ctlWith({ input }, "open", "-")).hole_id);
  const piped = await pipe(CAFE);
  expect(piped.root).toMatchObject({ title: "Café", markdown: CAFE });
  expect(piped.hole.file).toBeUndefined();
  expect((await pipe(tinyPdf(2))).root.pdf.page_count).toBe(2);
  expect(await sandbox.run("rabbitholectl", ["open", "-"])).toMatchObject({ code: 1, stderr: expect.stringContaining("is empty") });

  const upload = () => sandbox.request("POST", "/uploads?name=dues.xlsx&id=once", { body: sample("documents/harbours.xlsx") });
  expect([(await upload()).json.hole_id, (await upload()).json.hole_id]).toEqual(["once", "once"]);
  expect((await whole(sandbox, "once")).root.markdown).toContain("007");
  expect(await holes(sandbox)).toHaveLength(3);
});

test("an address gives its article, through redirects and in its charset", async ({ sandbox }) => {
  const origin = await pagesAt(sandbox, {
    "/old": [301, { location: "/blog/tides" }],
    "/blog/tides": [200, { "content-type": "text/html" }, sample("documents/article.html").toString().replace(/<base.*>/, "")],
    "/koi": [200, { "content-type": 'text/plain; charset="KOI8-R"' }, Buffer.from([0xcd, 0xc9, 0xd2])],
    "/abs/1234": [200, { "content-type": "application/octet-stream" }, tinyPdf(2)],
    "/broken": [500, { "content-type": "text/html" }, "<h1>Oops</h1>"],
    "/loop": [302, { location: "/loop" }],
    "/huge": [200, { "content-length": String(2 ** 30) }, "x"],
  });
  const { root } = await open(sandbox, `${origin}/old`);
  expect(root).toMatchObject({ title: expect.stringContaining("How Tides Are Predicted"), base_url: `${origin}/blog/tides` });
  expect(root.markdown).toContain("only a sum of waves");
  expect(root.markdown).not.toContain("newsletter");
  expect((await open(sandbox, `${origin}/koi`)).root.markdown.trim()).toBe("мир");
  expect((await open(sandbox, `${origin}/abs/1234`)).root.pdf.page_count).toBe(2);

  for (const [path, cause] of Object.entries({ gone: "404", broken: "500", loop: "redirect", huge: "over 200 MiB" })) {
    await expect(open(sandbox, `${origin}/${path}`)).rejects.toThrow(cause);
  }
  await expect(open(sandbox, `file://${sandbox.write("a.md", CAFE)}`)).rejects.toThrow("http(s)");
  expect(await holes(sandbox)).toHaveLength(3);
});

test("what cannot be read is refused with its cause, and leaves no hole", async ({ sandbox }) => {
  const { pid } = await sandbox.ctl("start");
  execFileSync("mkfifo", [join(sandbox.home, "pipe.md")]);
  truncateSync(sandbox.write("vast.pdf", "%PDF-1.4"), 201 << 20);
  for (const [path, cause] of [
    ["absent.md", "no file"],
    [sandbox.write("empty.md", ""), "is empty"],
    ["pipe.md", "a pipe"],
    [sandbox.write("program.md", Buffer.from(Array.from({ length: 4096 }, (_, at) => at % 251))), "binary"],
    [sandbox.write("cut.docx", sample("documents/tides.docx").subarray(0, 5000)), "damaged"],
    [fixture("documents/locked.pdf"), "password"],
    ["vast.pdf", "200 MiB"],
    [sandbox.write("long.pdf", tinyPdf(2001)), /2,?000/],
  ] as const) {
    await expect(open(sandbox, path), path).rejects.toThrow(cause);
  }
  expect(await holes(sandbox)).toEqual([]);
  expect((await sandbox.ctl("status")).pid).toBe(pid);
});

test("images in the file's folder come along, and none from outside it", async ({ sandbox }) => {
  const chart = sample("documents/chart.png");
  sandbox.write("notes/img/My Chart.png", chart);
  sandbox.write("private.png", sample("sources/error-curve.png"));
  const { hole, root, assets } = await open(sandbox, sandbox.write("notes/a.md", "![in](img/My%20Chart.png) ![out](../private.png)"));
  const [name, ...others] = Object.keys(assets);
  expect(others).toEqual([]);
  expect(root.markdown).toContain(`![in](asset:${name})`);
  expect(await asset(sandbox, hole.hole_id, name)).toEqual(chart);
  expect(root.notices.join()).toContain("private.png");
});
