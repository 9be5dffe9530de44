import type { Daemon } from "../../sync/daemon";
import { Confirm } from "./confirm";

export function SignOut({ daemon, onClose }: { daemon: Daemon; onClose: () => void }) {
  return (
    <Confirm question="Sign out every browser?" action="Sign out" run={() => daemon.signOut()} onClose={onClose}>
      That includes this one, and links that are not used yet. Your holes stay as they are. To sign in again, run{" "}
      <code>rabbitholectl resume</code>.
    </Confirm>
  );
}
