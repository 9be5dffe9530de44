import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * For slow work that ends by going to a hole. Starting a wait gives a function that says whether the person is still
 * waiting, rather than typing something else or gone to another page.
 */
export function useWait(): () => () => boolean {
  const moves = useRef(0);
  useLayoutEffect(() => {
    const moveOn = () => void moves.current++;
    addEventListener("beforeinput", moveOn);
    return () => {
      removeEventListener("beforeinput", moveOn);
      moveOn();
    };
  }, []);
  return () => {
    const before = moves.current;
    return () => moves.current === before;
  };
}
