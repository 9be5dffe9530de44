/** A hyphen at the end of a line, with the letters and hyphens on either side. */
const BROKEN = /([\p{L}\p{N}-]*[\p{L}\p{N}])[-‐]\s*\n\s*([\p{L}\p{N}][\p{L}\p{N}-]*)/gu;

/** Puts printed lines on one. `around` is more of the same document, which may have a broken word whole. */
export function joinLines(lines: string, around: string): string {
  const known = around.toLowerCase();
  const join = (_: string, before: string, after: string) => {
    const [joined, hyphenated] = [before + after, `${before}-${after}`];
    if (known.includes(hyphenated.toLowerCase())) return hyphenated;
    if (known.includes(joined.toLowerCase())) return joined;
    // Typesetters break a compound only at its own hyphens.
    return !joined.includes("-") && /\p{Ll}$/u.test(before) && /^\p{Ll}/u.test(after) ? joined : hyphenated;
  };
  return lines.replace(/\u00AD\s*/g, "").replace(BROKEN, join).replace(/\s+/g, " ").trim();
}
