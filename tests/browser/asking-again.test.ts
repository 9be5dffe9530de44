import type { Locator, Page } from "playwright-core";
import { button, card, chooseFromMenu, followUp, openHole, shows } from "../support/canvas.ts";
import { scriptedModel } from "../support/model.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expect, test } from "../support/test.ts";

const LONG = "A paragraph that goes on for a line or so.\n\n".repeat(60);
const quiz = (question: string) => `\`\`\`check id=q1\n${JSON.stringify({ question, options: ["No", "Yes"], answer: 1 })}\n\`\`\`\n\n`;

async function answering(sandbox: Sandbox, page: Page) {
  const { id, root } = await openHole(sandbox, page);
  const agent = await sandbox.agent();
  await followUp(root, "Why?");
  const request = await agent.listen(id);
  return { id, agent, request, answer: card(page, request.node_id) };
}

/** Whether a click at its middle would reach it, with no scrolling. */
const inSight = (target: Locator) =>
  expect.poll(() =>
    target.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }),
  );

test("half an answer and the earlier answer both outlast a broken endpoint and a reload", async ({ sandbox, page }) => {
  const model = await scriptedModel(sandbox);
  await sandbox.ctl("responder", "add", "home", "--url", model.url, "--model", "tiny");
  const { root } = await openHole(sandbox, page);
  const answer = page.locator('.card[data-kind="answer"]');
  const says = (text: string) => expect.poll(() => answer.locator(".doc").innerText()).toBe(text);
  async function breakOff(text: string) {
    const turn = (await model.next()).say(text);
    await says(text);
    turn.response.end();
    await shows(answer, "broke off");
    await page.reload();
    await shows(answer, "broke off");
  }
  await followUp(root, "Why?");
  await breakOff("The first half");
  await says("The first half");
  await button(answer, "Retry").click();
  (await model.next()).say("A good answer.").end();
  await answer.locator(".progress").waitFor({ state: "detached" });

  await chooseFromMenu(answer, "Ask again");
  await shows(answer, "is answering…");
  await says("A good answer.");
  await breakOff("Another half");
  await says("A good answer.");
  await shows(answer, "a later try was cut short");
  await button(answer, "Later version").click();
  await says("Another half");
  await button(answer, "Earlier version").click();
  await says("A good answer.");
  await button(answer, "Keep this text").click();
  await answer.locator(".progress").waitFor({ state: "detached" });
});

test("a quiz with a used id arrives unanswered, and each version keeps its own result", async ({ sandbox, page }) => {
  const { agent, request, answer } = await answering(sandbox, page);
  const verdicts = () => expect.poll(() => answer.locator(".doc-verdict").allTextContents());
  const next = agent.finish(request, quiz("Is it first?"), "Quiz");
  await button(answer, /Yes/).click();
  await verdicts().toEqual(["Correct."]);

  await chooseFromMenu(answer, "Ask again");
  void agent.finish(await next, quiz("Is it second?") + quiz("Is it third?"), "Quiz");
  await shows(answer, "Version 2 of 2");
  await verdicts().toEqual(["", ""]);
  await button(answer, /No/).first().click();
  await verdicts().toEqual(["Not quite. Try another.", ""]);
  await page.reload();
  await verdicts().toEqual(["Not quite. Try another.", ""]);
  await button(answer, "Earlier version").click();
  await verdicts().toEqual(["Correct."]);
});

test("Stop stays in sight, and it and Ask again say so while they wait for the daemon", async ({ sandbox, page }) => {
  const { id, agent, request, answer } = await answering(sandbox, page);
  await agent.chunk(request, `${LONG}The end so far.`);
  await shows(answer, "A paragraph");
  await inSight(button(answer, "Stop")).toBe(true);
  await button(answer, "Read").click();
  await inSight(button(page.locator(".reader"), "Stop")).toBe(true);

  await sandbox.ctl("stop");
  await agent.kill();
  await shows(answer, "Reconnecting to the daemon");
  await button(answer, "Stop").click();
  await shows(answer, "Stop is held in this browser");
  await sandbox.ctl("start");
  await shows(answer, "Stopped.");

  await sandbox.ctl("stop");
  await button(answer, "Ask again").click();
  await inSight(answer.getByText("The ask is held in this browser")).toBe(true);
  expect(await button(answer, "Ask again").count()).toBe(0);
  await sandbox.ctl("start");
  expect(await (await sandbox.agent()).listen(id)).toMatchObject({ node_id: request.node_id });
});
