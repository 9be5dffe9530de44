import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./errors";

const POLL_MS = 700;

/** Something fetched, and fetched again when `key` changes, on `reload`, and for as long as it `isBusy`. */
export function useLoaded<Value>(load: () => Promise<Value>, key?: unknown, isBusy?: (value: Value) => boolean) {
  const [state, setState] = useState<{ value?: Value | undefined; problem?: string }>({});
  const [turn, setTurn] = useState(0);
  const reload = () => setTurn((count) => count + 1);
  useEffect(() => {
    let [wanted, timer] = [true, 0];
    const take = (value: Value) => {
      setState({ value });
      if (isBusy?.(value)) timer = window.setTimeout(reload, POLL_MS);
    };
    load().then(
      (value) => wanted && take(value),
      (error) => wanted && setState(({ value }) => ({ value, problem: messageOf(error) })),
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, turn]);
  return { ...state, reload };
}

/** Something that the person set going, with why it failed. */
export function useAction(then?: () => void) {
  const [state, setState] = useState<{ isBusy?: boolean; problem?: string }>({});
  const run = (action: () => Promise<unknown>) => {
    setState({ isBusy: true });
    void action()
      .then(
        () => setState({}),
        (error) => setState({ problem: messageOf(error) }),
      )
      .then(then);
  };
  return { isBusy: state.isBusy === true, problem: state.problem, run };
}
