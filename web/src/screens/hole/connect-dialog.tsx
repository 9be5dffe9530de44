import type { Responder } from "../../api/types";
import { readdress } from "../../model/asks";
import { disclosure } from "../../model/responders";
import { useModel, useOverlays } from "../../state/context";
import { Dialog } from "../../ui/dialog";
import { IconButton } from "../../ui/icon";
import { showToast } from "../../ui/toasts";
import { Connect } from "../settings/connect";

/** Whoever is chosen gets the asks that wait in this hole. */
export function ConnectDialog() {
  const model = useModel();
  const { dialog } = useOverlays();
  const close = () => (dialog.value = undefined);
  const answerWith = (responder: Responder) => {
    for (const card of model.waiting.peek()) if (!card.node.pdf) readdress(model, card, responder.name);
    showToast(disclosure(responder));
    close();
  };
  return (
    <Dialog label="Choose who answers" class="connect" onClose={close}>
      <div class="page">
        <header>
          <h2>Who should answer?</h2>
          <IconButton icon="close" label="Close" onClick={close} />
        </header>
        <Connect prompt={model.resumePrompt.value} onConnected={answerWith} />
      </div>
    </Dialog>
  );
}
