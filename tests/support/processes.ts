import { execFileSync } from "node:child_process";

/** Every living process, as `ps` lists it. */
export function processes() {
  const listing = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,pgid=,stat=,args="], { encoding: "utf8" });
  return listing
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , state]) => !state?.startsWith("Z"))
    .map(([pid, parent, group, , ...words]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group), command: words.join(" ") }));
}

export const daemonsIn = (dir: string) =>
  processes().filter(({ command }) => command.includes("rabbitholed") && command.endsWith(`--dir ${dir}`));
