/** A folder's text is its files' paths, one to a line, in a fence. */
export function pathsIn(listing: string): string[] {
  return listing.split("\n").filter((line) => line && !line.startsWith("```"));
}

export interface Level {
  /** By name, each with the paths under it. */
  folders: Map<string, string[]>;
  files: string[];
}

/** What lies directly under `prefix`, which is empty or ends in a slash. */
export function levelOf(paths: readonly string[], prefix: string): Level {
  const level: Level = { folders: new Map(), files: [] };
  for (const path of paths) {
    const end = path.indexOf("/", prefix.length);
    const name = path.slice(prefix.length, end);
    if (end < 0) level.files.push(path);
    else (level.folders.get(name) ?? level.folders.set(name, []).get(name)!).push(path);
  }
  return level;
}
