import { useComputed } from "@preact/signals";
import { useState } from "preact/hooks";
import { DraftsButton } from "../../asking/draft-list";
import { IS_LIVE } from "../../model/link";
import type { HoleModel } from "../../model/model";
import { attachedAmong } from "../../model/responders";
import { useDisplay, useModel, useNavigation, useOverlays, useSender, useWriting } from "../../state/context";
import { Icon, IconButton, Logo } from "../../ui/icon";
import { MOD_LABEL } from "../../ui/keys";
import { MenuButton, type MenuItem } from "../../ui/menu";
import { plural } from "../../ui/plural";
import { isNarrow, stepTextScale } from "../../ui/preferences";
import { themeItems } from "../../ui/theme-menu";
import { TitleInput } from "../../ui/title-input";
import { showError, showToast } from "../../ui/toasts";
import { exportItems } from "./export-menu";
import { PresenceButton } from "./presence";

export function TopBar() {
  const model = useModel();
  const display = useDisplay();
  const { outlineOpen, dialog } = useOverlays();
  const navigation = useNavigation();
  const sender = useSender();
  const writing = useWriting();
  const { link } = model;
  const [renaming, setRenaming] = useState(false);
  const { title } = model.hole.value;
  const unread = useComputed(() => model.unread.value.length).value;
  const hasAgents = useComputed(() => attachedAmong(link.agents.value).length > 0).value;
  const documents = useComputed(() => model.documents.value.length).value;
  const isReading = display.mode.value === "reader";

  const addDocument = () => (dialog.value = "add");
  const holeItems = (): MenuItem[] => [
    { label: "Add a document", keys: "d", run: addDocument },
    { label: "Ask the whole hole", keys: "A", run: () => writing.askWholeHole() },
    { label: "Synthesise the whole hole", run: () => sender.ask({}, { question: "", synthesis: [] }) },
    { label: "Quiz me on the whole hole", run: () => sender.ask({ isWholeHole: true }, { question: "", mode: "quiz" }) },
    { label: "Rename the hole", run: () => setRenaming(true) },
  ];
  const menu = (): MenuItem[][] => [
    IS_LIVE ? holeItems() : [],
    IS_LIVE && isNarrow.value ? exportItems(link, "Export: ").flat() : [],
    [
      { label: "Larger text", keys: ">", staysOpen: true, run: () => stepTextScale(1) },
      { label: "Smaller text", keys: "<", staysOpen: true, run: () => stepTextScale(-1) },
    ],
    themeItems(),
    [{ label: "Keys", keys: "?", run: () => (dialog.value = "keys") }],
  ];

  return (
    <header class="top-bar">
      <div class="island top-title">
        {IS_LIVE && (
          <a class="icon-button" href="/" aria-label="All holes" title="All holes">
            <Logo />
          </a>
        )}
        <IconButton
          icon="outline"
          label="Outline"
          shortcut="O"
          pressed={outlineOpen.value}
          onClick={() => (outlineOpen.value = !outlineOpen.value)}
        />
        {IS_LIVE && renaming ? (
          <TitleInput
            title={title}
            onRename={(next) => model.write({ type: "rename", body: { title: next } })}
            onEnd={() => setRenaming(false)}
          />
        ) : (
          <h1 class="wide-only" dir="auto" onDblClick={() => setRenaming(IS_LIVE)}>
            {title}
          </h1>
        )}
        {IS_LIVE && <IconButton icon="plus" label="Add a document" shortcut="D" class="wide-only" onClick={addDocument} />}
        {IS_LIVE && documents > 1 && (
          <button type="button" class="ask-hole" title="Ask the whole hole (Shift A)" onClick={() => writing.askWholeHole()}>
            <Icon name="documents" />
            <span class="wide-only">Ask all {documents} documents</span>
          </button>
        )}
        {unread > 0 && (
          <button type="button" class="unread-count" title="Next unread (U)" onClick={() => navigation.visitUnread()}>
            {unread.toLocaleString("en")} <span class="wide-only">unread</span>
          </button>
        )}
        {IS_LIVE && <DraftsButton />}
      </div>
      <div class="island top-tools">
        {IS_LIVE && <PresenceButton link={link} />}
        <IconButton
          icon="search"
          label="Search"
          shortcut={`${MOD_LABEL} K`}
          onClick={() => (dialog.value = "search")}
        />
        <IconButton
          icon={isReading ? "canvas" : "book"}
          label={isReading ? "Canvas" : "Reader"}
          shortcut="R"
          onClick={() => navigation.toggleReader()}
        />
        {IS_LIVE && !isNarrow.value && <MenuButton icon="export" label="Export" groups={() => exportItems(link)} />}
        <MenuButton label="Menu" groups={menu} />
        {IS_LIVE && (
          <button
            type="button"
            class="button done"
            title="Let the agents go. Everything stays saved."
            disabled={!hasAgents}
            onClick={() => void finishSession(model)}
          >
            Done
          </button>
        )}
      </div>
    </header>
  );
}

async function finishSession(model: HoleModel): Promise<void> {
  try {
    await model.link.done();
    const waiting = model.waiting.peek().length;
    showToast(`Done. Everything is saved${waiting > 0 ? `, with ${plural(waiting, "ask")} for next time` : ""}.`);
  } catch (error) {
    showError(error);
  }
}
