// Starting points that many tests share.

import type { AgentOptions } from "./agent.ts";
import type { Sandbox } from "./sandbox.ts";
import { Tab } from "./tab.ts";

/** A hole with a tab on it and an agent blocked in a call. `event` is what that call returns. */
export async function listeningAgent(sandbox: Sandbox, options?: AgentOptions) {
  const { hole_id, root_id } = await sandbox.hole();
  const tab = await Tab.open(sandbox, hole_id);
  const agent = await sandbox.agent(options);
  const event = agent.listen(hole_id);
  await tab.listening();
  return { hole_id, root_id, tab, agent, event };
}

/** The same, once the agent has been given an ask. */
export async function answeringAgent(sandbox: Sandbox, options?: AgentOptions) {
  const { event, ...scene } = await listeningAgent(sandbox, options);
  const { node_id } = await sandbox.ask(scene.hole_id, "Why?");
  return { ...scene, node_id, route: `/holes/${scene.hole_id}/nodes/${node_id}`, request: await event };
}
