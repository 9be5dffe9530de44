export const UNREACHABLE = "The daemon is not answering. If you stopped it, run `rabbitholectl start`.";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
