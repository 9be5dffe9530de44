/** Everything inside a card's body. It uses no UI framework and makes no request of its own. */

import "./prose.css";
import "./blocks.css";
import "./citations.css";
import "./listing.css";
import "./lightbox.css";

export { showPhrase, showQuote } from "./quote";
export { currentSelection, DocumentView } from "./view";
