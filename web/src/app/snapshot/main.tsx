import { render } from "preact";
import type { Snapshot } from "../../api/types";
import { holeInMemory } from "../../model/in-memory";
import { HoleView } from "../../screens/hole/hole-view";
import { applyPreferences } from "../../ui/preferences";
import { Toasts } from "../../ui/toasts";
import "../styles.css";

const snapshot: Snapshot = JSON.parse(document.getElementById("rabbithole-snapshot")!.textContent);

applyPreferences();
render(
  <>
    <HoleView model={holeInMemory(snapshot)} />
    <Toasts />
  </>,
  document.getElementById("app")!,
);
