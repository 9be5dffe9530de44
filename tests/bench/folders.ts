// A repository opened as a hole. Usage: tests/bench/run folders [FILES]

import { join } from "node:path";
import { generator } from "../support/random.ts";
import { heading, inBrowser, report, timed } from "./support/measure.ts";

const FILES = Number(process.argv[2] ?? 5000);
const pick = generator(1);
const name = () => `item_${Math.floor(20_000 ** (pick(1e6) / 1e6)).toString(36)}`;
const definition = () => `/// Joins ${name()} and ${name()}.\nfn ${name()}(${name()}: u32) -> u32 {\n    ${name()}(${name()}) + ${name()}\n}\n`;

heading("Folders");
await inBrowser(async (browser, sandbox) => {
  const write = (index: number) => `fn beacon${index}x() {}\n${Array.from({ length: 60 }, definition).join("\n")}`;
  for (let index = 0; index < FILES; index++) sandbox.write(`repository/crate${index % 50}/src/file${index}.rs`, write(index));
  const page = await browser.newPage();
  await sandbox.ctl("start");
  let holeId = "";
  const readable = await timed(async () => {
    const opened = await sandbox.ctl("open", join(sandbox.home, "repository"));
    holeId = opened.hole_id;
    await page.goto(opened.url);
    await page.getByText("crate0").first().waitFor();
  });
  const agent = await sandbox.agent();
  const isFound = async (index: number) => (await agent.call("search_rabbitholes", { hole_id: holeId, query: `beacon${index}x` })).passages.length > 0;
  const searchable = await timed(async () => {
    for (let index = 0; index < FILES; index += 49) while (!(await isFound(index))) await page.waitForTimeout(200);
  });
  report(`${FILES.toLocaleString("en")} files of 7 KB: the tree on the page`, readable, "ms", { target: 1000 });
  report("Every part of it found by keyword", (readable + searchable) / 1000, "s", { target: 30 });
});
