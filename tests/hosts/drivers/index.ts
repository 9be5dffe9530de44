import { codexCodeMode, codexDirect, codexUnknownModel } from "./codex.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const drivers = [codexDirect, codexCodeMode, codexUnknownModel, gemini, opencode];
