import type { Card } from "../model/card";
import type { MenuItem } from "../ui/menu";
import type { Workspace } from "./workspace";

/** Something a person can do. The menus, the keyboard and the list of keys all read the same tables. */
export interface Command {
  label: string;
  keys?: string[];
  /** How the list of keys writes them, when not as the first of `keys`. */
  shownAs?: string;
  /** Left out of the list of keys. */
  unlisted?: boolean;
  danger?: boolean;
  when?: (workspace: Workspace, card: Card) => boolean;
  run: (workspace: Workspace, card: Card, key?: string) => void;
}

export function isAvailable({ when }: Command, workspace: Workspace, card: Card): boolean {
  return when?.(workspace, card) ?? true;
}

export function menuItems(commands: readonly Command[], workspace: Workspace, card: Card): MenuItem[] {
  return commands
    .filter((command) => isAvailable(command, workspace, card))
    .map(({ label, keys, danger, run }) => ({ label, keys: keys?.[0], danger, run: () => run(workspace, card) }));
}
