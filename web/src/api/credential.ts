import { signal } from "@preact/signals";
import { readStored, watchStored, writeStored } from "../ui/storage";

const KEY = "rabbithole.credential";

/** Undefined while this browser is signed out. */
export const credential = signal(readStored<string>(KEY));

/** What the daemon turned away, if that is why. */
export const refused = signal<"link" | "credential" | undefined>(undefined);

watchStored(KEY, () => (credential.value = readStored<string>(KEY)));

export function keepCredential(value: string): void {
  writeStored(KEY, value);
  credential.value = value;
  refused.value = undefined;
}

/** It stays in storage, so that a reload too can tell being signed out from never having signed in. */
export function dropCredential(): void {
  refused.value = "credential";
  credential.value = undefined;
}
