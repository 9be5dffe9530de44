import { expect, test } from "../support/test.ts";

const FILLER = "Words that are neither here nor there.\n\n".repeat(5000);

test("a long card is found by words that lie far apart, once, and only by the words it has", async ({ sandbox }) => {
  const { hole_id } = await sandbox.hole("A short card about an aardvark and a zebra.");
  const { node_id } = await sandbox.api("POST", `/holes/${hole_id}/nodes`, { content: "A wombat." });
  const write = (content: string) => sandbox.api("PATCH", `/holes/${hole_id}/nodes/${node_id}`, { content });
  const found = async (...queries: string[]) => {
    const results = await Promise.all(queries.map((query) => sandbox.api("GET", `/search?query=${encodeURIComponent(query)}`)));
    return results.map(({ hits }) => hits.filter((hit) => hit.node_id === node_id).length);
  };
  expect(await found("wombat")).toEqual([1]);

  await write(`Aardvark. ${FILLER}Marmot. ${FILLER}Zebra.`);
  expect(await found("wombat", "aardvark zeb", "neither", "marmot okapi", "note marmot")).toEqual([0, 1, 1, 0, 1]);
  expect((await sandbox.ctl("search", "aardvark", "zebra")).hits).toHaveLength(2);

  await write(`Aardvark. ${FILLER}`);
  expect(await found("aardvark", "zebra")).toEqual([1, 0]);
  await write("A wombat.");
  expect(await found("wombat", "aardvark", "neither")).toEqual([1, 0, 0]);
});
