// What matters most, in the engines of Safari and Firefox. `browser/` covers the rest, in Chromium.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { By, Key, Origin } from "selenium-webdriver";
import { describe } from "vitest";
import { addCard, LESSON, nodesOf } from "../support/canvas.ts";
import { fence } from "../support/document.ts";
import { makePdf } from "../support/pdf.ts";
import { fixture } from "../support/sandbox.ts";
import { expect, test as base } from "../support/test.ts";
import { driverOf, engines, launch } from "./launch.ts";
import { cardOf, Window } from "./window.ts";

const RICH = ["So $e^{x}$ grows.", fence("js", "const a = 1;"), fence("show", "<p>A drawn basin fills</p>"), fence("mermaid", "graph LR\n  Key --> Bit")].join("\n\n");

for (const engine of engines) {
  const test = base.extend<{ window: Window }>({
    window: async ({ sandbox }, use) => use(new Window(await launch(sandbox, engine))),
  });

  describe.skipIf(!driverOf(engine))(engine, () => {
    test.afterEach(async ({ window }) => expect(await window.thrown()).toEqual([]));

    test("select, ask, branch and note, through a restart and cleared storage, until Done", async ({ sandbox, window }) => {
      const { hole_id, root_id } = await sandbox.hole(LESSON);
      const agent = await sandbox.agent({ name: "claude-code" });
      let event = agent.listen(hole_id);
      await window.open(await sandbox.link(hole_id));
      await window.shows(".presence", "Claude Code is listening");

      await window.select(`${cardOf(root_id)} .doc`, "several hashes");
      await window.send("Why more than one?");
      const first = await event;
      expect(first).toMatchObject({ parent_node_id: root_id, selected_text: "several hashes", question: "Why more than one?" });
      await agent.chunk(first, "One hash collides too often. ");
      await window.shows(cardOf(first.node_id), "One hash collides too often.");
      event = agent.finish(first, "Independent probes multiply the odds.", "Why several hashes");
      await window.shows(cardOf(first.node_id), "Why several hashes");
      await expect.poll(() => window.tinted("ask")).toEqual(["several hashes"]);

      await window.select(`${cardOf(first.node_id)} .doc`, "Independent probes");
      await window.send("1");
      const second = await event;
      expect(second).toMatchObject({ parent_node_id: first.node_id, selected_text: "Independent probes", lens: "explain" });
      event = agent.finish(second, "Like several locks on one door.", "Locks");

      await window.select(`${cardOf(second.node_id)} .doc`, "one door");
      await window.type("Which door?");
      await window.driver.actions().keyDown(Key.CONTROL).sendKeys(Key.RETURN).keyUp(Key.CONTROL).perform();
      await expect.poll(async () => (await nodesOf(sandbox, hole_id)).at(-1)).toMatchObject({ kind: "note", origin: { selected_text: "one door" } });

      await sandbox.killDaemon();
      await sandbox.ctl("start");
      await window.driver.executeScript("localStorage.clear()");
      expect(await window.thrown()).toEqual([]);
      await window.open(await window.driver.getCurrentUrl());
      await window.shows(".notice", `rabbitholectl resume ${hole_id}`);
      await window.open(await sandbox.link(hole_id));
      await window.shows(cardOf(second.node_id), "Like several locks on one door.");
      await expect.poll(() => window.tinted("note")).toEqual(["one door"]);

      await window.shows(".presence", "Claude Code is listening");
      await window.press("Done");
      expect(await event).toMatchObject({ status: "session_closed", reason: "done" });
    });

    test("a mark is painted beside a block, and dragging a card or the canvas selects nothing", async ({ sandbox, window }) => {
      const { hole_id, root_id } = await sandbox.hole("- Spring tides\n  - twice a month\n\nThe range is $$h = 2a$$ at most.");
      await window.open(await sandbox.link(hole_id));
      await window.has(".katex");
      for (const words of ["Spring tides", "The range"]) {
        const before = await window.pixelsOf(".doc", words);
        await sandbox.api("POST", `/holes/${hole_id}/nodes`, { parent_node_id: root_id, content: "Why?", selected_text: words, docked: true });
        await expect.poll(async () => (await window.pixelsOf(".doc", words)) !== before, { message: words }).toBe(true);
      }

      const header = await window.driver.findElement(By.css(`${cardOf(root_id)} header`));
      const { rect } = (await nodesOf(sandbox, hole_id))[0];
      for (const from of [{ origin: header }, { x: 30, y: 200 }]) {
        const onward = { origin: Origin.POINTER, x: 60, y: 40 };
        await window.driver.actions().move(from).press().move(onward).move(onward).release().perform();
        expect(await window.driver.executeScript("return String(getSelection())")).toBe("");
      }
      await expect.poll(async () => (await nodesOf(sandbox, hole_id))[0].rect.x).toBeGreaterThan(rect.x);
    });

    test("a PDF's words and a box on it are asked about, and its words are found", async ({ sandbox, window }) => {
      const { hole_id } = await sandbox.api("POST", "/holes", { file_path: sandbox.write("tides.pdf", makePdf(12)) });
      const event = (await sandbox.agent()).listen(hole_id);
      await window.open(await sandbox.link(hole_id));
      await window.has('[data-page="1"] canvas');
      await window.select('[data-page="1"] .pdf-text', "against the coast.", "Line 2 of");
      await window.send("Which coast?");
      expect(await event).toMatchObject({ selected_text: "against the coast. Line 2 of", question: "Which coast?" });
      await window.has(".pdf-mark");
      // The second line starts at the margin, 72 points in, with its baseline 675 points up.
      const [[left, top], , [, bottom]] = (await nodesOf(sandbox, hole_id))[1].origin.anchor.pdf.fragments[0].quads[1];
      expect([Math.abs(left - 72) < 1.5, bottom < 675, top > 681]).toEqual([true, true, true]);

      const [start, end] = await window.placeOf('[data-page="1"] .pdf-text', "Harbour 1 at dawn");
      await window.driver.actions().move({ x: start.x - 20, y: start.y - 20 }).press().move({ x: end.x + 20, y: end.y + 12 }).release().perform();
      await window.has(".ask-box");
      await window.send("And this?");
      const region = { selected_text: "Harbour 1 at dawn", anchor: { pdf: { kind: "region" } } };
      await expect.poll(async () => (await nodesOf(sandbox, hole_id))[2]?.origin).toMatchObject(region);

      await window.press("Find in the PDF");
      await window.type("line 40 of sheet 11.");
      await window.has('[data-page="11"] .pdf-match.current');
      await window.shows(".pdf-find", "1 of 1");

      // Its streams are compressed, and its fonts are its own.
      const paper = await sandbox.api("POST", "/holes", { file_path: fixture("sources/token-buckets.pdf") });
      await window.open(await sandbox.link(paper.hole_id));
      await window.has('[data-page="1"] canvas');
      await window.shows(".pdf-text", "bucket");
    });

    test("maths, code and figures are drawn and selected, and a snapshot of them is read", async ({ sandbox, window }) => {
      const { hole_id } = await sandbox.hole(RICH);
      await addCard(sandbox, hole_id, "Growth", { selected_text: "grows" });
      const allDrawn = async () => {
        await window.has("math msup");
        await window.has(".hljs-keyword");
        await window.placeOf(".doc-diagram .doc-frame", "Bit");
        await expect.poll(() => window.tinted("ask")).toContain("grows");
      };
      await window.open(await sandbox.link(hole_id));
      await allDrawn();
      await window.select(".doc", "drawn basin");
      await window.send("Which?");
      await expect.poll(async () => (await nodesOf(sandbox, hole_id)).at(-1).origin).toMatchObject({ selected_text: "drawn basin" });
      expect(await window.thrown()).toEqual([]);

      const path = join(sandbox.home, "hole.html");
      await sandbox.ctl("export", hole_id, "--format", "html", "-o", path);
      await sandbox.ctl("stop");
      await window.open(pathToFileURL(path).href);
      await allDrawn();
      await window.press("Reader");
      await window.click(".rail", "Growth");
      await window.shows(".reader", "All about Growth.");
    });
  });
}
