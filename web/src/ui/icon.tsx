const PATHS = {
  search: "M11 4.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM20 20l-4.3-4.3",
  outline: "M4 6h16M9 12h11M9 18h11M4.5 12h.5M4.5 18h.5",
  book: "M12 6.5C10 5 7 4.5 3.5 5v13c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5zv13",
  canvas: "M3.5 8h6v8h-6zM15 4h5.5v5.5H15zM15 14.5h5.5V20H15zM9.5 12c3.5 0 2-5 5.5-5M9.5 12c3.5 0 2 5 5.5 5",
  more: "M5.5 11.5v1M12 11.5v1M18.5 11.5v1M5 12h1M11.5 12h1M18 12h1",
  down: "M7 10l5 5 5-5",
  up: "M7 14l5-5 5 5",
  region: "M4 8V5h3M10.5 5h3M17 5h3v3M4 11.5v1M4 16v3h3M10.5 19h1M17.5 13v7M14 16.5h7",
  export: "M12 15V4M8 8l4-4 4 4M5 13v7h14v-7",
  file: "M6 3.5h8l4.5 4.5v12.5H6zM13.5 3.5v5h5",
  left: "M14 7l-5 5 5 5",
  right: "M10 7l5 5-5 5",
  send: "M12 19V5M6 11l6-6 6 6",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  plus: "M12 5.5v13M5.5 12h13",
  minus: "M5.5 12h13",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  tidy: "M4 12h6M10 6v12M10 6h10M10 12h10M10 18h10",
  note: "M5 4.5h14V14l-5.5 5.5H5zM19 14h-5.5v5.5",
  edit: "M4.5 19.5l1-4L16 5l3 3L8.5 18.5z",
  back: "M9 6l-5 5 5 5M4 11h10a6 6 0 016 6v1",
  copy: "M9 9h11v11H9zM15 9V4H4v11h5",
  keep: "M7 4h10v16l-5-4-5 4z",
  documents: "M8.5 3.5h7L19.5 7.5v10h-11zM15 3.5V8h4.5M5 7v13.5h10.5",
  link: "M10 14a4 4 0 005.7 0l3.3-3.3A4 4 0 0013.3 5L12 6.3M14 10a4 4 0 00-5.7 0L5 13.3A4 4 0 0010.7 19l1.3-1.3",
  folder: "M3.5 6h6l2 2.5h9V19h-17z",
  check: "M5 12.5l4.5 4.5L19 7.5",
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  shortcut?: string;
  pressed?: boolean;
  disabled?: boolean;
  class?: string;
  onClick: () => void;
}

export function IconButton({ icon, label, shortcut, pressed, class: extra = "", ...rest }: IconButtonProps) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button
      type="button"
      class={`icon-button ${extra}`}
      aria-label={label}
      aria-pressed={pressed}
      title={title}
      {...rest}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 32 32" aria-hidden="true">
      <circle cx="16" cy="16" r="15" fill="#f0c869" />
      <circle cx="16" cy="18.5" r="10.5" fill="#c9862b" />
      <circle cx="16" cy="21" r="6" fill="#2b2620" />
    </svg>
  );
}
