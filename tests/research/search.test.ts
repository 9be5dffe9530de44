// `rh search` against a scripted SearXNG and Tavily.

import type { Sandbox } from "../support/sandbox.ts";
import { json, serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";
import { scriptedSearch, site } from "./support.ts";

const KEY = "tvly-secret";
const HITS = [
  { title: "One", url: "https://one.example/a_(b)", content: "x".repeat(250), score: 1.5 },
  { title: "Two", url: "https://two.example/", content: "" },
];
const nothing = json(200, { results: [] });
const search = (sandbox: Sandbox, env: Record<string, string>, ...args: string[]) => sandbox.run("rh", ["search", ...args], { env });

async function tavily(sandbox: Sandbox, script: Parameters<typeof scriptedSearch>[1] = json(200, { answer: "In short.", results: HITS })) {
  const { url, requests } = await scriptedSearch(sandbox, script);
  return { requests, env: { RH_TAVILY_ENDPOINT: url, TAVILY_API_KEY: `${KEY}\n` } };
}

test("SearXNG's results are printed as scripts expect, and Tavily is spared", async ({ sandbox }) => {
  const results = [{ title: "No address" }, { engine: "x", ...HITS[0] }, { ...HITS[1], content: null }, HITS[0]];
  const [searxng, paid] = [await scriptedSearch(sandbox, json(200, { results })), await tavily(sandbox)];
  const env = { SEARXNG_ENDPOINT: `${searxng.url}/find/`, ...paid.env };
  const expected = { query: "a&b c", results: HITS, provider: "searxng" };
  expect(await search(sandbox, env, "a&b c", "-m", "2")).toEqual({ code: 0, stderr: "", stdout: `${JSON.stringify(expected, null, 2)}\n` });
  expect((await search(sandbox, env, "q", "--text", "--max", "2")).stdout).toBe(
    `# q  _(via searxng)_\n\n## Sources\n\n- [One](${HITS[0].url})\n  ${"x".repeat(200)}…\n- [Two](${HITS[1].url})\n\n`,
  );
  const [{ url, headers }] = searxng.requests;
  expect(url.pathname + url.search).toBe("/find/search?q=a%26b+c&format=json");
  expect(headers).toMatchObject({ accept: expect.stringContaining("text/html"), "accept-language": "*", "accept-encoding": "gzip" });
  expect(paid.requests).toEqual([]);
});

test("a result cannot bring markup or terminal escapes", async ({ sandbox }) => {
  const results = [
    { title: "\x1b[2Ja](https://b.example)\n# <b>", url: "https://a.example/) ![x](y", content: "![i](j)\n\nmax_size" },
    { title: "Run", url: "javascript:alert(1)" },
  ];
  const { url } = await scriptedSearch(sandbox, json(200, { results }));
  expect((await search(sandbox, { RH_SEARXNG_ENDPOINT: url }, "q", "--text")).stdout.split("\n").slice(4, 7)).toEqual([
    String.raw`- [\[2Ja\](https://b.example) # \<b>](https://a.example/%29%20![x]%28y)`,
    String.raw`  !\[i\](j) max_size…`,
    "- Run (javascript:alert(1))",
  ]);
});

test("a result's brackets and prices cannot become maths", async ({ sandbox }) => {
  const { url } = await scriptedSearch(sandbox, json(200, { results: [{ title: "[x^2]", url: "https://a.example/", content: "a[i_1], $a or b$" }] }));
  expect((await search(sandbox, { RH_SEARXNG_ENDPOINT: url }, "q", "--text")).stdout.split("\n").slice(4, 6)).toEqual([
    String.raw`- [&#91;x^2\]](https://a.example/)`,
    String.raw`  a&#91;i_1\], \$a or b\$…`,
  ]);
});

test.for([
  ["JSON switched off", json(403, "Forbidden"), /Add json to search\.formats/],
  ["the rate limiter", json(429, "Too Many Requests"), /rate limiter.*pass_ip/],
  ["a server's error", json(500, { error: "search error" }), /500.*search error/],
  ["a page that is not results", json(200, "<html>"), /Check searxng_endpoint/],
  ["silence", () => {}, /raise search_timeout_seconds/],
  ["a dropped connection", (response) => response.destroy(), /could not be reached/],
] as const)("%s names the fix, and Tavily steps in if it can", async ([name, script, message], { sandbox }) => {
  const searxng = await scriptedSearch(sandbox, script);
  const env = { RH_SEARXNG_ENDPOINT: searxng.url.replace("//", "//me:hunter2@"), RH_SEARCH_TIMEOUT_SECONDS: name === "silence" ? "2" : "" };
  const alone = await search(sandbox, env, "q");
  expect(alone).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
  expect(alone.stderr + (await sandbox.run("rh", ["config"], { env })).stdout).not.toContain("hunter2");
  expect(searxng.requests.map(({ headers }) => headers.authorization)).toEqual([`Basic ${btoa("me:hunter2")}`]);
  const helped = await search(sandbox, { ...env, ...(await tavily(sandbox)).env }, "q");
  expect(helped).toMatchObject({ code: 0, stderr: expect.stringMatching(message), stdout: expect.stringContaining('"tavily"') });
});

test("a redirect is never followed", async ({ sandbox }) => {
  const elsewhere = await site(sandbox, {});
  const url = await serve(sandbox, (_, response) => response.writeHead(302, { location: elsewhere.origin }).end());
  expect(await search(sandbox, { RH_SEARXNG_ENDPOINT: url }, "q")).toMatchObject({ code: 1, stderr: expect.stringMatching(/redirect.*limiter/) });
  expect(elsewhere.visits).toEqual([]);
});

test("an empty answer is tried once more, unless the engines are suspended", async ({ sandbox }) => {
  const dead = json(200, { results: [], unresponsive_engines: [["google", "Suspended: CAPTCHA"], ["brave", "timeout"]] });
  const script = [nothing, json(200, { results: HITS }), dead, nothing, nothing];
  const searxng = await scriptedSearch(sandbox, (response, _, index) => script[index](response));
  const env = { RH_SEARXNG_ENDPOINT: searxng.url };
  expect(JSON.parse((await search(sandbox, env, "q")).stdout).results).toEqual(HITS);
  expect(await search(sandbox, env, "q")).toEqual({
    code: 0,
    stdout: expect.stringContaining('"results": []'),
    stderr: expect.stringMatching(/google \(Suspended: CAPTCHA\), brave \(timeout\).*enable other engines/),
  });
  expect((await search(sandbox, { ...env, ...(await tavily(sandbox)).env }, "q", "--text")).stdout).toMatch(/^# q {2}_\(via tavily\)_\n\nIn short\.\n\n## Sources\n/);
  expect(searxng.requests).toHaveLength(5);
});

test("Tavily alone gets its key in a header, and no more than it takes", async ({ sandbox }) => {
  const script = [json(429, {}, { "retry-after": "0" }), json(200, { answer: "In short.", results: HITS })];
  const { env, requests } = await tavily(sandbox, (response, _, index) => script[index](response));
  const query = "語".repeat(450);
  const { stdout, stderr } = await search(sandbox, env, query, "-m", "30");
  expect(stdout).toBe(`${JSON.stringify({ query, answer: "In short.", results: HITS, provider: "tavily" }, null, 2)}\n`);
  expect(stderr).toMatch(/first 400 characters[^]*at most 20/);
  expect(requests[1].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(requests[1].body).toEqual({ query: "語".repeat(400), max_results: 20, search_depth: "advanced", include_answer: true });
});

test.for([
  [400, /400.*No good: \[hidden\]/],
  [401, /Check tavily_api_key/],
  [429, /limiting this key/],
  [432, /credits are spent/],
  [433, /pay-as-you-go/],
] as const)("Tavily's %i is explained without the key", async ([status, message], { sandbox }) => {
  const { env } = await tavily(sandbox, json(status, { detail: { error: `No good: ${KEY}` } }, { "retry-after": "0" }));
  const run = await search(sandbox, env, "q");
  expect(run).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
  expect(run.stderr).not.toContain(KEY);
});

test("slips are refused with what to do", async ({ sandbox }) => {
  const slips: [string[], RegExp, Record<string, string>?][] = [
    [["search", "q"], /RH_SEARXNG_ENDPOINT.*RH_TAVILY_API_KEY/],
    [["search", " "], /query is empty/],
    [["search", "q".repeat(2001)], /over 2000 characters/],
    [["search", "q"], /must start with http/, { RH_SEARXNG_ENDPOINT: "localhost:8080" }],
    [["search", "q"], /search_timeout_seconds is "soon"/, { RH_SEARCH_TIMEOUT_SECONDS: "soon" }],
    ...["abc", "-1", "0", "1.5"].map((max): [string[], RegExp] => [["search", "q", "-m", max], /--max.*whole number from 1/]),
    ...["deep", "-1", "11"].map((depth): [string[], RegExp] => [["research", "q", "-d", depth], /--depth.*from 0 to 10/]),
    [["research", "q"], /No model is set up.*RH_LLM_BASE_URL/],
  ];
  for (const [args, message, env] of slips) {
    expect(await sandbox.run("rh", args, { env })).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
  }
});
