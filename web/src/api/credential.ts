import { signal } from "@preact/signals";
import { readStored, watchStored, writeStored } from "../ui/storage";

const KEY = "rabbithole.credential";

/** Undefined while this browser is signed out. */
export const credential = signal(readStored<string>(KEY));

watchStored(KEY, () => (credential.value = readStored<string>(KEY)));

export function keepCredential(value: string): void {
  writeStored(KEY, value);
  credential.value = value;
}
