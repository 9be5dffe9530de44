import type { HoleModel } from "../model/model";
import { hideToast } from "../ui/toasts";
import { Additions } from "./additions";
import { Boxes } from "./boxes";
import { CardCommands } from "./card-commands";
import { Display } from "./display";
import { Drafts } from "./drafts";
import { Edits } from "./edits";
import { Focus } from "./focus";
import { LeftOut } from "./left-out";
import { Links } from "./links";
import { Marks } from "./marks";
import { Navigation } from "./navigation";
import { Overlays } from "./overlays";
import { Panes } from "./panes";
import { PdfReadings } from "./pdf-readings";
import { CardSelection } from "./selection";
import { Sender } from "./sender";
import { TextEdits } from "./text-edits";
import { Viewport } from "./viewport";
import { Writing } from "./writing";

/** Builds what one tab knows of one hole. Each store is handed the earlier ones that it uses. */
export function openStores(model: HoleModel) {
  const display = new Display();
  const viewport = new Viewport();
  const overlays = new Overlays();
  const panes = new Panes(model);
  const pdfs = new PdfReadings();
  const drafts = new Drafts(model.id);
  const selection = new CardSelection(model);
  const focus = new Focus({ model, display });
  const textEdits = new TextEdits({ model, display, drafts });
  const leftOut = new LeftOut({ model, drafts });
  const boxes = new Boxes({ model, display, drafts, viewport });
  const edits = new Edits({ model, display, viewport, selection, focus });
  const navigation = new Navigation({ model, display, viewport, selection, focus, overlays, boxes, panes, pdfs });
  const links = new Links({ model, navigation });
  const marks = new Marks({ model, display, panes, drafts, selection, boxes, overlays, navigation });
  const sender = new Sender({ model, display, panes, viewport, selection, focus, navigation, leftOut });
  const additions = new Additions(model);
  const writing = new Writing({ model, display, panes, drafts, selection, boxes, focus, overlays, navigation, textEdits });
  const cardCommands = new CardCommands({ model, display, selection, overlays, navigation, edits, sender, writing, textEdits });
  const stops = [selection.keepCurrentRead(), selection.keepCurrentShown(display.mode)];

  return {
    stores: {
      model,
      display,
      viewport,
      overlays,
      panes,
      pdfs,
      drafts,
      selection,
      focus,
      textEdits,
      leftOut,
      boxes,
      edits,
      navigation,
      links,
      marks,
      sender,
      additions,
      writing,
      cardCommands,
    },
    close(): void {
      navigation.dispose();
      for (const stop of stops) stop();
      drafts.dispose();
      // Its button may act on this hole.
      hideToast();
    },
  };
}

type AllStores = ReturnType<typeof openStores>["stores"];

/** The named stores and no others, as in `Stores<"model" | "display">`. */
export type Stores<Name extends keyof AllStores> = Pick<AllStores, Name>;
export type StoreName = keyof AllStores;
