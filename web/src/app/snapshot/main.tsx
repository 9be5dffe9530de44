import { render } from "preact";
import type { Snapshot } from "../../api/types";
import { HoleModel } from "../../model/model";
import { HoleView } from "../../screens/hole/hole-view";
import { applyPreferences } from "../../ui/preferences";
import { Toasts } from "../../ui/toasts";
import "../styles.css";

const { bodies, ...outline }: Snapshot = JSON.parse(document.getElementById("rabbithole-snapshot")!.textContent);

applyPreferences();
render(
  <>
    <HoleView model={new HoleModel({ ...outline, seq: 0, resume_prompt: "" }, { bodies })} />
    <Toasts />
  </>,
  document.getElementById("app")!,
);
