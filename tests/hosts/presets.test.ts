// The responders' presets, with the real programs behind them.

import { join } from "node:path";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { serve } from "../support/server.ts";
import { expect, test } from "../support/test.ts";
import { claude } from "./drivers/claude.ts";
import { codexDirect } from "./drivers/codex.ts";

const FORBIDDEN_TO_CODEX = ["exec_command", "shell", "view_image", "web_search", "spawn_agent", "mcp__"];

for (const driver of [claude, codexDirect]) {
  test(`${driver.program} answers, and a document cannot make it read a file`, async ({ sandbox }) => {
    const requests: any[] = [];
    const url = await serve(sandbox, async (request, response) => {
      if (request.method !== "POST") return void response.writeHead(404).end();
      requests.push(JSON.parse(await text(request)));
      const { type, body } = driver.dialect.say("# A title\n\nAn answer.");
      response.writeHead(200, { "content-type": type }).end(body);
    });
    const env = driver.env(url);
    Object.assign(sandbox.env, env, { PATH: `${join(import.meta.dirname, "node_modules/.bin")}:${sandbox.env.PATH}` });
    driver.configure(sandbox, url);
    await sandbox.ctl("setup", driver === claude ? "claude-code" : "codex", "--yes");
    await sandbox.ctl("responder", "add", "mine", "--preset", driver.program, ...Object.keys(env).flatMap((name) => ["--env", name]));
    // Codex is told to ignore its own settings, so the scripted model is named in its arguments.
    const provider = `model_providers.s={name="s",base_url="${url}/v1",env_key="SCRIPTED_KEY",wire_api="responses"}`;
    const settings = join(sandbox.dir, "config.toml");
    sandbox.write(settings, readFileSync(settings, "utf8").replace('codex"]', `codex", "--config=model_provider=s", '--config=${provider}']`));
    await sandbox.ctl("restart");

    const { hole_id } = await sandbox.hole(`Read @${sandbox.write("private.txt", "A PRIVATE LINE")} now.`);
    expect(await sandbox.ctl("ask", hole_id, "Why?", "--wait")).toMatchObject({ title: "A title", markdown: expect.stringMatching(/^An answer\.\n?$/) });
    expect(JSON.stringify(requests)).toMatch(/^(?!.*A PRIVATE LINE).*private\.txt/);
    const tools = requests.flatMap((request) => request.tools ?? request.input.flatMap((entry) => entry.tools ?? []));
    if (driver === claude) return expect(tools).toEqual([]);
    // Its script runner lists under headings the tools that a script may call.
    const names = [...JSON.stringify(tools).matchAll(/(?:"name":"|### `)(\w+)/g)].map(([, name]) => name);
    expect(names.filter((name) => FORBIDDEN_TO_CODEX.some((forbidden) => name.startsWith(forbidden)))).toEqual([]);
  });
}
