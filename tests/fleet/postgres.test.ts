// Several daemons on one real Postgres.

import { randomBytes } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { afterAll, beforeAll, describe } from "vitest";
import { rh } from "../support/rh.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";
import { runKills } from "./kills.ts";
import { Barrier, embedder, link, Member, Postgres, skipsPostgres, upload } from "./support.ts";

describe.skipIf(skipsPostgres)("a shared library", () => {
  let postgres: Postgres;
  beforeAll(() => (postgres = new Postgres()).start());
  afterAll(() => postgres.dispose());

  const join = (sandbox: Sandbox, url: string, settings = {}) => Member.start(sandbox, settings, { RABBITHOLE_LIBRARY_DATABASE_URL: url });
  const contents = async (member: Member, words: string) => (await member.search(words)).hits.map(({ content }) => content).toSorted();

  test("each document is recalled exactly once, despite kills", async ({ sandbox }) => {
    expect(await runKills(sandbox, postgres, { seed: Number(process.env.CHAOS_SEED ?? 1), documents: 48, kills: 4 })).toMatchObject({ faults: [] });
  });

  test("another daemon finishes a dead one's jobs, on the terms they came with, but not its local ones", async ({ sandbox }) => {
    const [url, barrier, asked] = [await postgres.newDatabase(), new Barrier().close(), []];
    const site = await serve(sandbox, async (request, response) => {
      asked.push(request.url);
      await barrier.passed;
      response.writeHead(302, { location: `${site}/hidden` }).end();
    });
    const first = await join(sandbox, url, { workers: 1, lease_seconds: 2, listener: { allow_private: ["localhost"] } });
    await first.post(link(site.replace("127.0.0.1", "localhost"), "held"));
    await expect.poll(() => asked).toEqual(["/"]);
    first.write("notes/a.txt", "heron");
    const local = await rh(first, "ingest", "notes");
    const page = `<p>The walrus dives.</p><!-- ${randomBytes(600_000).toString("hex")} --><p>The otter floats.</p>`;
    await first.post(upload(page, "a.html", "sent", "text/html"));
    await first.kill();

    barrier.open();
    const second = await join(sandbox, url, { listener: { allow_private: true } });
    expect(await second.ended("held")).toMatchObject({ status: "failed", error: expect.stringContaining("private address") });
    expect(await second.ended("sent")).toMatchObject({ status: "completed" });
    expect((await second.get("/ingest/sent/result")).result.text).toMatch(/walrus[^]*otter/);
    expect([asked, (await second.get(`/ingest/${local.jobId}/status`)).status]).toEqual([["/", "/"], "queued"]);
    const seenFromAfar = second.ended(local.jobId);
    await first.boot();
    expect(await seenFromAfar).toMatchObject({ status: "completed" });
  });

  test("a job is cancelled through a daemon other than the one that runs it", async ({ sandbox }) => {
    const url = await postgres.newDatabase();
    let [requests, hangUps] = [0, 0];
    const site = await serve(sandbox, (_, response) => response.on("close", () => hangUps++) && requests++);
    const [first, second] = await Promise.all([join(sandbox, url), join(sandbox, url)]);
    await rh(first, "ingest", site, "--job-id", "slow");
    await expect.poll(() => requests).toBe(1);
    sandbox.env.RH_JOB_PROCESSOR_URL = second.origin;
    expect(await rh(sandbox, "cancel", "slow")).toMatchObject({ status: "cancelled" });
    await expect.poll(() => hangUps).toBe(1);
    expect(await first.ended("slow")).toMatchObject({ status: "cancelled" });
    expect(await second.call("POST", "/ingest/other/cancel")).toMatchObject({ status: 404, json: { status: "unknown" } });
  });

  test("pgvector is not created again where that statement is refused, as on Azure", async ({ sandbox }) => {
    const url = await postgres.newDatabase();
    await postgres.sql(
      url,
      `CREATE EXTENSION vector;
       CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE insufficient_privilege; END $$;
       CREATE EVENT TRIGGER azure ON ddl_command_start WHEN TAG IN ('CREATE EXTENSION') EXECUTE FUNCTION refuse()`,
    );
    await expect(postgres.sql(url, "CREATE EXTENSION IF NOT EXISTS vector")).rejects.toThrow("insufficient_privilege");
    expect(await (await join(sandbox, url)).ingest(upload("walrus"))).toMatchObject({ status: "completed" });
  });

  test("the jobs of the first release get their order and their origins", async () => {
    const url = await postgres.newDatabase();
    const migrate = (name: string) => postgres.sql(url, readFileSync(`${repository}/migrations/library_postgres/${name}.sql`, "utf8"));
    await postgres.sql(url, "CREATE EXTENSION vector");
    await migrate("0001_library");
    await postgres.sql(
      url,
      String.raw`INSERT INTO jobs (id, only_for, request, report) VALUES
        ('a', 'me', '{"source": {"path": "/notes"}}', '{}'),
        ('b', NULL, '{"source": {"name": "\u0000"}}', '{"origin": "upload:1/b"}')`,
    );
    await migrate("0002_tickets");
    expect(await postgres.sql(url, "SELECT ticket, origin FROM jobs UNION SELECT nextval('tickets'), '' ORDER BY 1")).toBe("1|machine:me:/notes\n2|upload:1/b\n3|");
  });

  test("two machines' files at one path stay apart", async ({ sandbox }) => {
    const url = await postgres.newDatabase();
    const [first, second] = await Promise.all([join(sandbox, url), join(sandbox, url)]);
    const [same, gone] = [sandbox.write("notes/same.txt", "walrus one"), sandbox.write("notes/gone.txt", "walrus gone")];
    await rh(first, "ingest", `${sandbox.home}/notes`, "--wait");
    rmSync(gone);
    sandbox.write(same, "walrus two");
    await rh(second, "ingest", `${sandbox.home}/notes`, "--watch", "--wait");
    expect(await contents(first, "walrus")).toEqual(["walrus gone", "walrus one", "walrus two"]);
    expect((await first.api("GET", "/library/documents")).watchedFolders).toEqual([]);
    await rh(first, "forget", same);
    expect(await contents(second, "walrus")).toEqual(["walrus gone", "walrus two"]);
  });

  test("a daemon with another model changes nothing until it is told to take over", async ({ sandbox }) => {
    const [url, model] = [await postgres.newDatabase(), await embedder(sandbox)];
    const first = await join(sandbox, url, model.settings("old"));
    await first.ingest(upload("The walrus dives."));
    const second = await join(sandbox, url, model.settings("new"));
    expect((await second.ingest(upload("The otter floats."))).notices).toBeUndefined();
    expect(await second.search("otter")).toMatchObject({ count: 1, notice: expect.stringMatching(/old at .*--library-take-over-model/) });
    expect((await first.search("otter")).notice).toBeUndefined();
    expect(model.texts.filter((text) => text.includes("dives"))).toHaveLength(1);

    expect((await second.run("rabbitholed", ["--library-take-over-model"])).code).toBe(0);
    await expect.poll(async () => (await second.search("otter")).notice).toBeUndefined();
    await second.ctl("stop");
    expect((await first.ingest(upload("The heron stands."))).notices).toEqual([expect.stringContaining("new at")]);
    expect(model.texts.filter((text) => text.includes("dives"))).toHaveLength(2);
  });

  test("the canvas works while Postgres is down, and the library carries on when it is back", async ({ sandbox }) => {
    const [url, barrier] = [await postgres.newDatabase(), new Barrier().close()];
    const site = await serve(sandbox, (_, response) => barrier.passed.then(() => response.end("The walrus dives.")));
    const running = await join(sandbox, url, { listener: { allow_private: true } });
    await running.post(link(site, "job"));
    const ended = running.ended("job");
    await postgres.crash();
    barrier.open();
    const late = await join(sandbox, url);
    for (const member of [running, late]) {
      const { hole_id } = await member.hole();
      await member.ask(hole_id, "Why does the walrus dive?");
      expect((await (await member.agent()).listen(hole_id)).status).toBe("branch_request");
      expect((await member.api("GET", "/library/passages?query=walrus")).notice).toContain("not answering");
      expect((await member.call("GET", "/health")).status).toBe(503);
    }
    const sent = running.post(upload("The otter floats."));
    await postgres.start();
    expect([(await sent).status, (await ended).status, await contents(late, "walrus")]).toEqual([202, "completed", ["The walrus dives."]]);
  });

  test("a database that cannot be used says why, and never shows the password", async ({ sandbox }) => {
    const complaint = async (url: string) => {
      const member = await join(sandbox, url.replace("@", ":hunter2@"));
      const { message, error } = await member.search("walrus");
      expect(`${error} ${message} ${member.log()}`).not.toContain("hunter2");
      return message ?? error;
    };
    await postgres.sql(postgres.url("postgres"), "CREATE ROLE plain LOGIN");
    const unprepared = await postgres.newDatabase("plain");
    expect(await complaint(unprepared)).toContain("CREATE EXTENSION vector");
    await postgres.sql(unprepared.replace("plain", "postgres"), "CREATE EXTENSION vector SCHEMA public");
    expect(await (await join(sandbox, unprepared)).ingest(upload("walrus"))).toMatchObject({ status: "completed" });

    await postgres.sql(unprepared, "UPDATE _sqlx_migrations SET version = version + 9000");
    expect(await complaint(unprepared)).toContain("newer Rabbithole");
    expect(await complaint(postgres.url("absent"))).toContain("does not exist");
    expect(await complaint("mysql://user@localhost/library")).toContain("postgres://USER");
  });

  test("a local library is copied with its vectors, and copying again adds only what is new", async ({ sandbox }) => {
    const [url, model] = [await postgres.newDatabase(), await embedder(sandbox)];
    const member = await Member.start(sandbox, model.settings());
    const copy = async () => (await member.run("rabbitholed", ["--library-copy"], { env: { RABBITHOLE_LIBRARY_DATABASE_URL: url } })).stdout;
    member.write("notes/a.txt", "The walrus dives.");
    await rh(member, "ingest", "notes", "--watch", "--wait");
    expect(await copy()).toContain("1 copied, 0 already there");
    await member.ingest(upload("The otter floats.", "b.txt", "job"));
    expect(await copy()).toContain("1 copied, 1 already there");
    expect((await member.run("rabbitholed", ["--library-copy"])).stderr).toContain("database_url");

    await member.kill();
    member.configure({ library: { database_url: url } });
    await member.boot();
    const { hits, notice } = await member.get("/search?q=otter&mode=vector");
    expect([hits.map(({ source }) => source), notice]).toEqual([["b.txt", "a.txt"], undefined]);
    expect((await member.get("/ingest/job/result")).result.text).toBe("The otter floats.");
    member.write("notes/c.txt", "The heron stands.");
    await expect.poll(() => postgres.sql(url, "SELECT count(*) FROM vectors")).toBe("3");
    expect(model.texts.filter((text) => /dives|floats/.test(text))).toHaveLength(2);
  });
});
