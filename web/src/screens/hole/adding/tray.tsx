import { useLayoutEffect } from "preact/hooks";
import { useAdditions } from "../../../state/context";
import { IconButton } from "../../../ui/icon";
import { Message } from "../../../ui/message";

/** The document that is being read, how many wait behind it, and each that failed. */
export function Tray() {
  const additions = useAdditions();
  const [all, underWay] = [additions.all.value, additions.underWay.value];
  const failed = all.filter(({ problem }) => problem !== undefined);
  const waiting = all.length - failed.length - 1;

  useLayoutEffect(() => {
    if (!underWay) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [underWay]);

  if (all.length === 0) return null;
  return (
    <ul class="tray island" aria-label="Documents being added">
      {underWay && (
        <li>
          <span class="dot" data-tone="busy" />
          <p role="status">
            Reading <bdi>{underWay.name}</bdi>… {waiting > 0 && <small>{waiting} more to come</small>}
          </p>
        </li>
      )}
      {failed.map((addition) => (
        <li key={addition.id}>
          <span class="dot" data-tone="danger" />
          <p role="alert">
            <bdi>{addition.name}</bdi> was not added.
            <small>
              <Message text={addition.problem!} />
            </small>
          </p>
          <button type="button" class="button" onClick={() => additions.retry(addition)}>
            Try again
          </button>
          <IconButton icon="close" label="Dismiss" onClick={() => additions.dismiss(addition)} />
        </li>
      ))}
    </ul>
  );
}
