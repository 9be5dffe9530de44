import type { Env, StateBlock } from "markdown-it";

/** What the parser's rules know about the section in hand. */
export interface SectionEnv extends Env {
  /** More text may follow the last line. */
  unfinished?: boolean;
  footnotes?: ReadonlyMap<string, number>;
}

export function sectionEnv(env: Env | undefined): SectionEnv {
  return env ?? {};
}

/** A line without its indent or the markers of the blocks around it. */
export function lineText(state: StateBlock, line: number): string {
  return state.src.slice(state.bMarks[line]! + state.tShift[line]!, state.eMarks[line]);
}

export function isIndentedCode(state: StateBlock, line: number): boolean {
  return state.sCount[line]! - state.blkIndent >= 4;
}

/** The rules whose blocks a new block may interrupt without a blank line. */
export const INTERRUPTS = { alt: ["paragraph", "reference", "blockquote", "list"] };
