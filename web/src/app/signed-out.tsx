import { useEffect } from "preact/hooks";
import { refused } from "../api/credential";
import { isCreation } from "../model/writes";
import type { Daemon } from "../sync/daemon";
import { Copyable, Notice } from "../ui/notice";
import { Toasts } from "../ui/toasts";

const REASONS = {
  link: "That link has been used already, or has expired.",
  credential: "This browser was signed out.",
  nothing: "This browser is not signed in. Some, like Safari, may forget after a week without a visit.",
};

/** Being signed out is routine, so this says that nothing is wrong, and the one step back in. */
export function SignedOut({ daemon, holeId }: { daemon: Daemon; holeId: string | undefined }) {
  // The address can say anything, and this text is going to be pasted into a shell.
  const hole = holeId && /^\w[\w.-]*$/.test(holeId) ? ` ${holeId}` : "";
  const hasUnsent = daemon.outbox.held.value.some(({ write, refusal }) => isCreation(write) && !refusal);
  useEffect(() => void (document.title = "Rabbithole"), []);
  return (
    <Notice title="Sign in from your terminal">
      <p>{REASONS[refused.value ?? "nothing"]}</p>
      <p>Your holes are safe on the machine where Rabbithole lives. Run this there, and it will open a fresh link.</p>
      <Copyable text={`rabbitholectl resume${hole}`} what="Command" />
      {hasUnsent && <p>Your unsent asks and notes are kept here, and go once you are signed in.</p>}
      <Toasts />
    </Notice>
  );
}
