/** Resolves once the next frame is on screen, for work that must not hold it up. */
export function afterPaint(): Promise<void> {
  return new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
}
