import { useComputed, useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { AskBox } from "../../asking/ask-box";
import { watchSelection } from "../../asking/selecting";
import { SynthesisBar } from "../../asking/synthesis-bar";
import { Canvas } from "../../canvas/canvas";
import { CitationPreview } from "../../card/citation-preview";
import { MarginNote } from "../../card/margin-note";
import { IS_LIVE } from "../../model/link";
import type { HoleModel } from "../../model/model";
import { Reader } from "../../reader/reader";
import { StoresProvider, useBoxes, useLinks, useModel, useOverlays } from "../../state/context";
import { openStores } from "../../state/stores";
import { onDemand } from "../../ui/on-demand";
import { Adding } from "./adding/adding";
import { commandGroups } from "./commands";
import { attachKeyboard } from "./keyboard";
import { KeysDialog } from "./keys-dialog";
import { Outline } from "./outline";
import { type Elsewhere, SearchDialog } from "./search-dialog";
import { TopBar } from "./top-bar";

const ConnectDialog = /* @__PURE__ */ onDemand(async () => (await import("./connect-dialog")).ConnectDialog);

interface HoleViewProps {
  /** Fixed for the life of the view. */
  model: HoleModel;
  /** Left out where this hole is the only one. */
  elsewhere?: Elsewhere;
}

/** One hole, as a canvas and a reader. It reaches the network only through the model's link. */
export function HoleView({ model, elsewhere }: HoleViewProps) {
  const { stores, close } = useMemo(() => openStores(model), []);
  const commands = useMemo(() => commandGroups(stores), []);
  const { display, overlays } = stores;

  useLayoutEffect(() => {
    const stops = [attachKeyboard(stores, Object.values(commands).flat()), IS_LIVE ? watchSelection(stores) : undefined, close];
    return () => stops.forEach((stop) => stop?.());
  }, []);

  useSignalEffect(() => {
    const unread = model.unread.value.length;
    document.title = `${unread > 0 ? `(${unread}) ` : ""}${model.hole.value.title} · Rabbithole`;
  });

  const dialog = overlays.dialog.value;
  return (
    <StoresProvider value={stores}>
      <div class="hole" data-mode={display.mode.value}>
        <TopBar />
        {overlays.outlineOpen.value && <Outline />}
        {display.mode.value === "canvas" ? <Canvas /> : <Reader />}
        {IS_LIVE && <SynthesisBar />}
        {IS_LIVE && <Adding />}
        <Popovers />
        {dialog === "search" && <SearchDialog elsewhere={elsewhere} />}
        {IS_LIVE && dialog === "connect" && <ConnectDialog />}
        {dialog === "keys" && <KeysDialog commands={commands} />}
      </div>
    </StoresProvider>
  );
}

function Popovers() {
  const model = useModel();
  const { openNote } = useOverlays();
  const box = useBoxes().shown;
  const mention = useLinks().previewed.value;
  const note = useComputed(() =>
    openNote.value && model.has(openNote.value) && openNote.value.isDocked ? openNote.value : undefined,
  ).value;
  return (
    <>
      {IS_LIVE && box.value && <AskBox box={box.value} />}
      {mention?.from.isConnected && <CitationPreview mention={mention} />}
      {note && <MarginNote key={note.id} card={note} />}
    </>
  );
}
