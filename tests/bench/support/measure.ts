export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;

/** In milliseconds. */
export async function timed(run: () => unknown) {
  const began = performance.now();
  await run();
  return performance.now() - began;
}
