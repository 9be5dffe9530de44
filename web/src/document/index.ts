/** Everything inside a card's body. It uses no UI framework and makes no request of its own. */

import "./prose.css";
import "./blocks.css";
import "./lightbox.css";

export type { DocumentOptions, Mark, MarkBox, TextTarget } from "./types";
export { currentSelection, type DocumentSelection, DocumentView } from "./view";
