import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { request } from "../support/http.ts";
import { fixture } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";
import { contents } from "./contents.ts";

for (const release of readdirSync(fixture("releases"))) {
  test(`what ${release} stored opens whole, and its work goes on`, async ({ sandbox }) => {
    cpSync(fixture(`releases/${release}/folder`), sandbox.dir, { recursive: true });
    const { stored, credential } = JSON.parse(readFileSync(fixture(`releases/${release}/expected.json`), "utf8"));
    expect(await contents(sandbox)).toMatchObject(stored);

    const { hostname: host, port } = new URL((await sandbox.ctl("status")).url);
    const headers = { authorization: `Bearer ${credential}` };
    expect((await request({ host, port }, "GET", "/api/v1/holes", { headers })).status).toBe(200);
    expect(await (await sandbox.agent()).listen("kept")).toMatchObject({ question: "Still waiting?", saved: true });
    await sandbox.api("POST", "/holes/kept/nodes/trashed/restore");
    expect((await sandbox.card("kept", "trashed")).markdown).toBe("A note in the trash.");
    expect(readFileSync(join(sandbox.dir, "daemon.log"), "utf8")).not.toMatch(/WARN|ERROR/);
  });
}

test("the followed files, PDF and unfinished transcription of 0.1.0 become documents, and their work goes on", async ({ sandbox }) => {
  cpSync(fixture("documents-of-0.1.0"), sandbox.dir, { recursive: true });
  sandbox.configure({ reconnect_grace_seconds: 0.2 });
  const rootOf = async (holeId: string) => sandbox.card(holeId, (await sandbox.api("GET", `/holes/${holeId}`)).hole.root_id);
  const [followed, letGo] = [await rootOf("followed"), await rootOf("let-go")];
  expect([followed, letGo].map(({ document }) => document.file)).toMatchObject([{ path: "/tmp/notes/followed.md", following: true }, { path: "/tmp/notes/let-go.md", following: false }]);
  expect((await sandbox.versions("followed", followed.id)).map(({ markdown }) => /\w+ words/.exec(markdown)![0])).toEqual(["First words", "Second words"]);

  const agent = await sandbox.agent();
  const requests = [await agent.listen("pdf")];
  requests.push(await agent.finish(requests[0], "Whole this time."));
  void agent.finish(requests[1], "Whole this time.");
  expect(requests.map(({ status }) => status).toSorted()).toEqual(["branch_request", "convert_request"]);
  await expect.poll(() => rootOf("pdf")).toMatchObject({ pdf: { text: "transcribed" }, markdown: expect.stringContaining("Whole this time.") });
  expect(JSON.stringify(await sandbox.versions("pdf", (await rootOf("pdf")).id))).toContain("Half a transcription");
});
