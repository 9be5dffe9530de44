// Starting a hole on the home page: questions, and documents that have images.

import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Page } from "playwright-core";
import { button, nodesOf, shows } from "../support/canvas.ts";
import { pasteImage } from "../support/pasting.ts";
import { fixture, type Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const box = (page: Page) => page.getByRole("textbox", { name: "A question, or text to read" });
const holes = async (sandbox: Sandbox) => (await sandbox.api("GET", "/holes")).holes;
const asksOfNewest = async (sandbox: Sandbox) =>
  (await nodesOf(sandbox, (await holes(sandbox))[0].hole_id)).slice(1).map(({ origin }) => origin);
const loadedImages = (page: Page) =>
  page.locator(".doc img").evaluateAll((images) => images.filter((image) => (image as HTMLImageElement).naturalWidth > 0).length);

const CHART = readFileSync(fixture("documents/chart.png"));

test("a question is asked whatever its title and length, and either button overrules the guess", async ({ sandbox, page }) => {
  await page.goto(await sandbox.link());
  const prose = "The tide turns twice in a day. ".repeat(20).trim();
  const question = `${prose}\nWhy twice?`;
  await page.getByRole("textbox", { name: "Title" }).fill("Tides");
  await box(page).fill(question);
  await shows(page, "Enter asks this.");
  await page.keyboard.press("Enter");
  await shows(page, "Saved. No agent is here.");
  expect([(await holes(sandbox))[0].title, await asksOfNewest(sandbox)]).toMatchObject(["Tides", [{ question }]]);

  await page.goBack();
  await box(page).fill(prose);
  await shows(page, "opens this as a document");
  await button(page, "Ask").click();
  await shows(page, "Saved. No agent is here.");
  expect(await asksOfNewest(sandbox)).toMatchObject([{ question: prose }]);

  await page.goBack();
  await box(page).fill("To be, or not to be?");
  await button(page, "Open").click();
  await shows(page.locator(".doc"), "To be, or not to be?");
  expect(await asksOfNewest(sandbox)).toEqual([]);
});

test("an image pasted into a question goes with it", async ({ sandbox, page }) => {
  await page.goto(await sandbox.link());
  await box(page).fill("What is this?");
  await pasteImage(box(page), { thenEnter: true });
  await shows(page, "Saved. No agent is here.");
  expect(await holes(sandbox)).toHaveLength(1);
  expect((await asksOfNewest(sandbox))[0].attachments).toHaveLength(1);
});

test("a slow start does not take the page from someone who has typed on", async ({ sandbox, page }) => {
  await page.goto(await sandbox.link());
  await page.route("**/api/v1/holes", async (route) => {
    await page.keyboard.type("And next");
    await route.continue();
  });
  await box(page).fill("Why?");
  await page.keyboard.press("Enter");
  await shows(page, "Your hole is ready.");
  expect(await box(page).inputValue()).toBe("And next");
});

test("a picked document brings the images picked with it, and names the others", async ({ sandbox, page }) => {
  const paths = [
    sandbox.write("notes.md", "# Notes\n\n![a](img/My%20chart.png) ![b](img/lost.png)"),
    sandbox.write("My chart.png", CHART),
    sandbox.write("art.png", CHART),
  ];
  await page.goto(await sandbox.link());
  await page.locator("input[type=file]").setInputFiles(paths);
  const report = page.getByRole("list", { name: "Files opened" });
  await shows(report, /Left out img\/lost\.png: .* pick or drop it together with its images/);
  await report.getByRole("link", { name: "art" }).waitFor();
  expect(await holes(sandbox)).toHaveLength(2);

  await report.getByRole("link", { name: "Notes" }).click();
  await shows(page.locator(".aside"), "img/lost.png");
  await expect.poll(() => loadedImages(page)).toBe(1);
});

test("a dropped document takes its images from a folder dropped with it", async ({ sandbox, page, profile }) => {
  const document = sandbox.write("notes.md", "![a](img/a/plot.png) ![b](img/b/plot.svg)");
  sandbox.write("img/a/plot.png", CHART);
  sandbox.write("img/b/plot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  const folder = dirname(sandbox.write("img/unused.png", CHART));
  await page.goto(await sandbox.link());
  await box(page).waitFor();
  const input = await profile.newCDPSession(page);
  const data = { items: [], files: [document, folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) await input.send("Input.dispatchDragEvent", { type, x: 50, y: 400, data });
  await expect.poll(() => loadedImages(page)).toBe(2);
  expect(await holes(sandbox)).toHaveLength(1);
});
