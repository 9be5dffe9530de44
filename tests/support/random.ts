// Seeded choices, and inputs for property tests. FUZZ_SEED picks other inputs, and FUZZ_TIMES multiplies their number.

import fc from "fast-check";

export const runs = (count: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: count * Number(process.env.FUZZ_TIMES ?? 1),
});

/** The function that it returns gives whole numbers from 0 up to `below`. */
export function generator(seed: number) {
  let state = seed;
  return (below: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** What means something to markdown, HTML, SQL, a search index, a path or an encoding. */
const AWKWARD = [
  ..."\"'`*_#|$%\\/<>&:;,.-^(){}[]~\n\r\t\0 ",
  ..."AND OR NOT NEAR( title: .. ``` $$ --- </script> <!-- ![a](asset:a.png) [^1] [[a]] \r\n word İ ß ﬁ e\u0301 界 🐇 \u200d \u202e \u2028 \ufeff".split(" "),
];

export const awkwardText = (maxLength = 12) => fc.string({ unit: fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "grapheme", maxLength: 3 })), maxLength });

const EXTREMES = [null, true, 0, -1, 0.5, 2 ** 31, 2 ** 32 - 1, 2 ** 53, 1e308, -1e308, "", "*", [], {}, [[]], [null]];

function places(value: unknown, path: string[] = []): string[][] {
  const inner = typeof value === "object" && value ? Object.entries(value).flatMap(([key, child]) => places(child, [...path, key])) : [];
  return path.length > 0 ? [path, ...inner] : inner;
}

/** Good JSON with up to three of its values removed, replaced, or copied from elsewhere in it. */
export function damaged(good: object) {
  const place = fc.constantFrom(...places(good));
  const at = (root, path: string[]) => path.reduce((value, key) => value?.[key], root);
  const replacement = fc.oneof(fc.constantFrom(undefined, ...EXTREMES), awkwardText(), place.map((path) => at(good, path)));
  return fc.array(fc.tuple(place, replacement), { minLength: 1, maxLength: 3 }).map((edits) => {
    const copy = structuredClone(good);
    for (const [path, value] of edits) {
      const holder = at(copy, path.slice(0, -1));
      if (typeof holder === "object" && holder) holder[path.at(-1)!] = structuredClone(value);
    }
    return copy;
  });
}
