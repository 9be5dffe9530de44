import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../../ui/dialog";
import { messageOf } from "../../ui/errors";
import { Message } from "../../ui/message";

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
  const [isRunning, setRunning] = useState(false);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const agree = () => {
    setRunning(true);
    setProblem(undefined);
    void run()
      .then(onClose, (error) => setProblem(messageOf(error)))
      .finally(() => setRunning(false));
  };
  return (
    <Dialog label={question} class="confirm" onClose={onClose}>
      <div>
        <h2>{question}</h2>
        <p>{children}</p>
        {problem && (
          <p class="problem" role="alert">
            <Message text={problem} />
          </p>
        )}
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
