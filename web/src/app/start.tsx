import { effect } from "@preact/signals";
import { render } from "preact";
import { signInFromLink } from "../api/client";
import { Daemon } from "../api/daemon";
import { App } from "./app";
import { forgetErased } from "../state/erased";
import { startRouter } from "../state/address";
import "./styles.css";
import "../asking/asking.css";
import "../card/source.css";
import "../screens/home/home.css";
import { applyPreferences } from "../ui/preferences";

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
