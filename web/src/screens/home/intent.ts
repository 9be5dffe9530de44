import { isAddress } from "../../model/pasted";

/** What to do with the text in the home page's box. */
export type Intent = "ask" | "open";

/** Up to here, text with no sign of being either is more likely typed than pasted. */
const SHORT = 400;
/** Beyond this, a question mark somewhere inside is more likely the author's than the person's. */
const LONG = 2000;

const STARTS_AS_DOCUMENT = /^(?:#{1,6} |---\n|<[!?a-z])/i;
const HAS_QUESTION = /\?["'”’)*_]*(?:\s|$)|[？؟¿]/;
const ENDS_IN_QUESTION = /[?？؟]["'”’)*_]*$/;
const REQUEST = /^(?:please|explain|summari[sz]e|compare|describe|translate|(?:tell|teach|show|give|help|walk) me|(?:can|could|would) you)\b/i;
const QUESTION_WORD = /^(?:why|how|what|which|who)\b/i;

/** A guess, which only decides what Enter does. Both buttons are on show. */
export function likelyIntent(text: string, hasTitle: boolean): Intent {
  if (isAddress(text) || (STARTS_AS_DOCUMENT.test(text) && (text.includes("\n") || !HAS_QUESTION.test(text)))) return "open";
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  if (ENDS_IN_QUESTION.test(text) || REQUEST.test(text) || REQUEST.test(lastLine)) return "ask";
  if (text.length > LONG) return "open";
  return HAS_QUESTION.test(text) || QUESTION_WORD.test(text) || (text.length <= SHORT && !hasTitle) ? "ask" : "open";
}
