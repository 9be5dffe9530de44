import { render } from "preact";
import { signInFromLink } from "../api/client";
import { Daemon } from "../api/daemon";
import { App } from "./app";
import { startRouter } from "./router";
import "../styles/index.css";
import "../asking/asking.css";
import "../card/source.css";
import "../home/home.css";
import { applyPreferences } from "../ui/preferences";

export function start(linkWasRefused: boolean): void {
  applyPreferences();
  startRouter();
  // A link pasted into an open tab changes only the fragment.
  addEventListener("hashchange", () => void signInFromLink());
  render(<App daemon={new Daemon()} linkWasRefused={linkWasRefused} />, document.getElementById("app")!);
}
