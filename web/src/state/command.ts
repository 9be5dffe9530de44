import type { Card } from "../model/card";
import type { MenuItem } from "../ui/menu";

/** Something a person can do. The menus, the keyboard and the list of keys all read the same tables. */
export interface Command {
  label: string;
  keys?: string[];
  /** How the list of keys writes them, when not as the first of `keys`. */
  shownAs?: string;
  /** Left out of the list of keys. */
  unlisted?: boolean;
  danger?: boolean;
  when?: (card: Card) => boolean;
  run: (card: Card, key?: string) => void;
}

export function isAvailable({ when }: Command, card: Card): boolean {
  return when?.(card) ?? true;
}

export function menuItems(commands: readonly Command[], card: Card): MenuItem[] {
  return commands
    .filter((command) => isAvailable(command, card))
    .map(({ label, keys, danger, run }) => ({ label, keys: keys?.[0], danger, run: () => run(card) }));
}
