// A video's captions, from a scripted yt-dlp.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/test.ts";

const VIDEO = {
  title: "Tides *live*",
  language: "de",
  chapters: [{ start_time: 0, title: "Intro" }, { start_time: 70, title: "The Moon" }],
  subtitles: { live_chat: [] },
  automatic_captions: { de: [], "de-orig": [], en: [] },
};
const CAPTIONS = "WEBVTT\n\n00:01.000 --> 00:03.000\nWelcome\n\n00:03.000 --> 00:05.000\nWelcome\nto the sea.\n\n01:15.500 --> 01:18.000\nThe Moon pulls the water.\n";
const PROGRAM = `#!/bin/sh
case "$*" in
  *"--dump-json https://www.youtube.com/watch?v=tides") echo '${JSON.stringify(VIDEO)}' ;;
  *"--sub-langs de-orig "*) echo '${CAPTIONS}' > captions.de-orig.vtt ;;
  *) echo 'ERROR: [youtube] gone: Video unavailable' >&2; exit 1 ;;
esac`;

test("a video opens as a transcript with chapters, whose paragraphs link to their moments", async ({ sandbox }) => {
  const folder = join(sandbox.home, "bin");
  mkdirSync(folder);
  writeFileSync(join(folder, "yt-dlp"), PROGRAM, { mode: 0o755 });
  sandbox.env.PATH = `${folder}:${sandbox.env.PATH}`;
  const { hole_id } = await sandbox.ctl("open", "https://youtu.be/tides?si=x");
  const { hole } = await sandbox.api("GET", `/holes/${hole_id}`);
  const { title, markdown } = await sandbox.card(hole_id, hole.root_id);
  expect(title).toBe("Tides *live*");
  expect(markdown).toContain("## Intro\n\n[00:00:01](https://www.youtube.com/watch?v=tides&t=1s) Welcome to the sea.\n\n## The Moon\n\n[00:01:15](");
  await expect(sandbox.ctl("open", "https://www.youtube.com/watch?v=gone")).rejects.toThrow("Video unavailable");
});
