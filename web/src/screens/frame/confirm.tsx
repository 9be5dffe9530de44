import type { ComponentChildren } from "preact";
import { Dialog } from "../../ui/dialog";
import { Problem } from "../../ui/message";
import { useAction } from "../../ui/use-request";

interface ConfirmProps {
  question: string;
  /** The name of the button that agrees. */
  action: string;
  run: () => Promise<void>;
  onClose: () => void;
  children: ComponentChildren;
}

/** Asks before something that cannot be undone. Cancel has the focus, and a failure is shown in place. */
export function Confirm({ question, action, run, onClose, children }: ConfirmProps) {
  const { isBusy: isRunning, problem, run: start } = useAction();
  const agree = () => start(() => run().then(onClose));
  return (
    <Dialog label={question} class="confirm" onClose={onClose}>
      <div>
        <h2>{question}</h2>
        <p>{children}</p>
        <Problem text={problem} />
        <div class="actions" aria-busy={isRunning}>
          <button type="button" class="button" disabled={isRunning} onClick={onClose}>
            Cancel
          </button>
          <button type="button" class="button danger" disabled={isRunning} onClick={agree}>
            {action}
          </button>
        </div>
      </div>
    </Dialog>
  );
}
