// Chromium, from `CHROMIUM` or the PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export function launchBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const installed = [...NAMES.flatMap((name) => folders.map((folder) => join(folder, name))), ON_MACOS];
  // With none installed, Playwright uses the one that `tests/run` had it fetch.
  const executablePath = process.env.CHROMIUM ?? installed.find((path) => existsSync(path));
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
