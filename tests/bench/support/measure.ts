export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;

export const median = (values: number[]) => percentile(values, 0.5);

/** In milliseconds. */
export async function timed(run: () => unknown) {
  const began = performance.now();
  await run();
  return performance.now() - began;
}
