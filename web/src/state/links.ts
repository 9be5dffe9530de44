import { signal } from "@preact/signals";
import type { Citation } from "../api/types";
import type { Card } from "../model/card";
import { citationOf } from "../model/citations";
import { IS_LIVE } from "../model/link";
import type { Link } from "../model/markdown/links";
import type { TextTarget } from "../model/marks";
import type { HoleModel } from "../model/model";
import { cardQuery } from "../model/view";
import { showError, showToast } from "../ui/toasts";
import { holeHref, navigate } from "./address";
import type { Navigation } from "./navigation";

/** A link, where it stands. */
export interface Mention {
  card: Card;
  link: Link;
  from: Element;
}

const PEEK_AFTER_MS = 250;
/** Long enough for the pointer to reach the preview. */
const LEAVE_AFTER_MS = 200;

interface Needs {
  model: HoleModel;
  navigation: Navigation;
}

/** Follows citations and links, and knows which citation is being previewed. */
export class Links {
  readonly previewed = signal<Mention | undefined>(undefined);
  readonly #stores: Needs;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(stores: Needs) {
    this.#stores = stores;
  }

  peek(mention: Mention | undefined): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.previewed.value = mention), mention ? PEEK_AFTER_MS : LEAVE_AFTER_MS);
  }

  preview(mention: Mention | undefined): void {
    clearTimeout(this.#timer);
    this.previewed.value = mention;
  }

  /** A finger cannot hover, so its first tap on a citation is a preview. */
  follow(mention: Mention, isByTouch = false): void {
    const { card, link } = mention;
    if (link.cite) return citationOf(card, link)?.verified && !isByTouch ? void this.showSource(mention) : this.preview(mention);
    if (link.file) return void this.#showFile(card, link).catch(showError);
    this.visit(link, card);
  }

  /** A page with no card is one of the PDF that `from` grew from. */
  visit({ hole, card: id, text, page }: Link, from?: Card): void {
    const { model, navigation } = this.#stores;
    const landOn = text || page ? { text: text ?? "", page } : undefined;
    if (id && hole && hole !== model.id && !model.card(id)) {
      return IS_LIVE ? navigate(holeHref(hole) + cardQuery(id, "canvas", landOn)) : showToast("That card is in another hole.");
    }
    const hasPages = (card: Card) => card.node.pdf || card.body.peek()?.includes("<!-- page ");
    const card = id ? model.card(id) : (from?.trail.findLast(hasPages) ?? model.documents.peek().find(hasPages));
    if (card) navigation.visit(card, { landOn });
    else showToast(id ? "That card is no longer in this hole." : "This hole has no PDF for that page.");
  }

  /** The citation with the source's words around it, if those can be had. */
  async locate({ card, link }: Mention): Promise<Citation | undefined> {
    const known = citationOf(card, link);
    const placed = await this.#stores.model.link.citations(card.id).catch(() => []);
    return placed.find(({ ref, quote }) => ref === known?.ref && quote === known.quote) ?? known;
  }

  /** In the reader, so that the claim stays in sight beside its source. */
  async showSource(mention: Mention): Promise<void> {
    this.preview(undefined);
    const { node_id, verified, anchor, quote = "", page } = (await this.locate(mention)) ?? {};
    const landOn = { text: anchor?.exact ?? quote, line: anchor?.line, page, stays: true };
    await this.#showBeside(mention.card, node_id, verified || page ? landOn : undefined).catch(showError);
  }

  async #showFile(from: Card, { file, line }: Link): Promise<void> {
    const { model } = this.#stores;
    const id = await model.link.openFile({ path: file, folder_id: from.trail.findLast(({ node }) => node.document?.folder)?.id });
    await this.#showBeside(from, id, line ? { text: "", line, stays: true } : undefined);
  }

  async #showBeside(from: Card, id: string | undefined, landOn: TextTarget | undefined): Promise<void> {
    const { model, navigation } = this.#stores;
    const source = id === undefined ? undefined : await model.reach(id);
    if (source) navigation.visit(source, { mode: "reader", landOn, beside: from });
    else showToast("That source is no longer in this hole.");
  }
}
