import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { showError } from "./toasts";

/** A component whose code is fetched when it is first shown. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | undefined>(undefined);
  return function OnDemand(props) {
    const Component = loaded.value;
    useLayoutEffect(() => {
      load().then(
        (component) => (loaded.value = component),
        () => showError("A part of this page could not be loaded. Check that the daemon is running, then reload."),
      );
    }, []);
    return Component ? <Component {...props} /> : null;
  };
}
