const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/** Made on first use, since that loads locale data and most visits never show the list. */
let relativeTime: Intl.RelativeTimeFormat | undefined;

/** Such as "3 days ago", or for a time to come "in 3 days". */
export function ago(time: string): string {
  relativeTime ??= new Intl.RelativeTimeFormat("en", { numeric: "auto" });
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  return unit && length ? relativeTime.format(Math.trunc(seconds / length), unit) : "just now";
}
