import { computed } from "@preact/signals";
import type { Card } from "../model/card";
import type { HoleModel } from "../model/model";
import { LEFT_OUT_KEY } from "./draft-keys";
import type { Drafts } from "./drafts";

interface Needs {
  model: HoleModel;
  drafts: Drafts;
}

/** The documents that an ask of the whole hole leaves out. The choice is kept with the drafts, and so goes when the hole is erased. */
export class LeftOut {
  readonly #stores: Needs;

  /** Never all of them, even once the others are deleted. */
  readonly documents = computed(() => {
    const { model, drafts } = this.#stores;
    const [all, ids] = [model.documents.value, drafts.get(LEFT_OUT_KEY).leftOut];
    const chosen = all.filter(({ id }) => ids?.includes(id));
    return chosen.length < all.length ? chosen : [];
  });

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  set(documents: readonly Card[]): void {
    this.#stores.drafts.update(LEFT_OUT_KEY, { leftOut: documents.map(({ id }) => id) });
  }
}
