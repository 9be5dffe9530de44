// What the tools' descriptions tell a model to do about `keep_listening`.

import type { Json, Model } from "./model.ts";

export function pollAgain(model: Model, { hole_id, cursor }: Json) {
  return model.call("open_rabbithole", { hole_id, cursor });
}

/** Polls until something has happened. */
export async function nextEvent(model: Model, first: Json) {
  let event = await first;
  while (event.status === "keep_listening") event = await pollAgain(model, event);
  return event;
}
