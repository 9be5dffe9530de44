import { useLayoutEffect } from "preact/hooks";
import type { SentFile } from "../../../model/link";
import {
  useAdditions,
  useBoxes,
  useDisplay,
  useEdits,
  useModel,
  useNavigation,
  useOverlays,
  useViewport,
} from "../../../state/context";
import { onDemand } from "../../../ui/on-demand";
import { type Brought, withTheirImages } from "../../files/companions";
import { isExportedHole } from "../../files/open-files";
import { DropZone } from "../../files/taking";
import { watchArrivals } from "./arrivals";
import { watchPastedText } from "./pasting";
import { Tray } from "./tray";

const AddDialog = /* @__PURE__ */ onDemand(async () => (await import("./add-dialog")).AddDialog);

/** Every way to add a document to the open hole, and what is shown meanwhile. */
export function Adding() {
  const stores = {
    model: useModel(),
    display: useDisplay(),
    viewport: useViewport(),
    overlays: useOverlays(),
    boxes: useBoxes(),
    navigation: useNavigation(),
    edits: useEdits(),
    additions: useAdditions(),
  };
  const { model, overlays, additions } = stores;
  useLayoutEffect(() => watchArrivals(stores), []);
  useLayoutEffect(() => watchPastedText((text) => additions.paste(text)), []);

  const send = async (id: string, sent: SentFile) => {
    if (await isExportedHole(sent.file, "add")) throw new Error("This is an exported hole. Drop it on the home page to import it.");
    return model.link.addDocument(id, sent);
  };
  const addFiles = async (brought: readonly Brought[]) => {
    if (overlays.dialog.peek() === "add") overlays.dialog.value = undefined;
    for (const sent of await withTheirImages(brought)) additions.queue({ name: sent.file.name, send: (id) => send(id, sent) });
  };

  return (
    <>
      <DropZone title="Drop to add to this hole" onFiles={addFiles}>
        PDFs, documents with their images, web pages or code
      </DropZone>
      <Tray />
      {overlays.dialog.value === "add" && <AddDialog onFiles={addFiles} />}
    </>
  );
}
