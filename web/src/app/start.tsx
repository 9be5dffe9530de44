import { effect } from "@preact/signals";
import { render } from "preact";
import { signInFromLink } from "../api/client";
import { forgetErased } from "../state/erased";
import { Daemon } from "../sync/daemon";
import { applyPreferences } from "../ui/preferences";
import { App } from "./app";
import { startRouter } from "./router";
import "./styles.css";
import "../asking/asking.css";
import "../card/editing.css";
import "../card/source.css";
import "../screens/hole/adding/adding.css";
import "../screens/home/home.css";

export function start(): void {
  applyPreferences();
  startRouter();
  // A link pasted into an open tab changes only the fragment.
  addEventListener("hashchange", () => void signInFromLink());
  const daemon = new Daemon();
  effect(() => {
    if (daemon.live.connection.value === "open") void forgetErased(daemon);
  });
  render(<App daemon={daemon} />, document.getElementById("app")!);
}
