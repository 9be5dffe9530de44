import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Floating } from "./floating";
import { Icon, type IconName } from "./icon";
import { chordLabel, stepInList } from "./keys";

export interface MenuItem {
  label: string;
  keys?: string;
  /** Makes the item one of a set of choices. */
  checked?: boolean;
  danger?: boolean;
  /** How deep it lies in an outline. */
  indent?: number;
  staysOpen?: boolean;
  /** Shown in place of the label. A group of such items is one row. */
  sign?: ComponentChildren;
  run: () => void;
}

interface MenuButtonProps {
  icon?: IconName;
  label: string;
  /** Shown beside the icon. */
  count?: number;
  /** Called only while the menu is open. */
  groups: () => MenuItem[][];
}

export function MenuButton({ icon = "more", label, count, groups }: MenuButtonProps) {
  const [anchor, setAnchor] = useState<HTMLElement | undefined>(undefined);
  const close = () => setAnchor(undefined);

  const choose = (item: MenuItem) => {
    if (item.staysOpen) return item.run();
    // The focus goes back first, so that the action is free to move it.
    anchor?.focus({ preventScroll: true });
    close();
    item.run();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const items = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
    const next = stepInList(event.key, items.indexOf(event.target as HTMLButtonElement), items.length);
    if (next !== undefined) items[next]?.focus();
    else if (event.key === "Tab") close();
    else return;
    event.preventDefault();
  };

  return (
    <>
      <button
        type="button"
        class="icon-button"
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        aria-expanded={anchor !== undefined}
        onClick={(event) => setAnchor(anchor ? undefined : event.currentTarget)}
      >
        <Icon name={icon} />
        {count !== undefined && <small>{count}</small>}
      </button>
      {anchor && (
        <Floating anchor={anchor} role="menu" label={label} class="menu" onClose={close} onKeyDown={onKeyDown}>
          {groups()
            .filter((items) => items.length > 0)
            .map((items, index) => (
              <div key={index} role="group" class={items[0]?.sign ? "menu-signs" : undefined}>
                {items.map((item, at) => (
                  <MenuRow key={at} item={item} onChoose={() => choose(item)} />
                ))}
              </div>
            ))}
        </Floating>
      )}
    </>
  );
}

function MenuRow({ item, onChoose }: { item: MenuItem; onChoose: () => void }) {
  const role = item.checked === undefined ? "menuitem" : "menuitemradio";
  if (item.sign) {
    return (
      <button type="button" role={role} aria-checked={item.checked} aria-label={item.label} title={item.label} tabIndex={-1} onClick={onChoose}>
        {item.sign}
      </button>
    );
  }
  return (
    <button
      type="button"
      role={role}
      aria-checked={item.checked}
      data-danger={item.danger}
      tabIndex={-1}
      onClick={onChoose}
    >
      <span style={item.indent ? { paddingInlineStart: `${item.indent}em` } : undefined}>{item.label}</span>
      {item.checked && <Icon name="check" />}
      {item.keys && <kbd aria-hidden="true">{chordLabel(item.keys)}</kbd>}
    </button>
  );
}
