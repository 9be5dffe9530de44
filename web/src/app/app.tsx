import { useLayoutEffect, useMemo } from "preact/hooks";
import { credential } from "../api/credential";
import type { Daemon } from "../api/daemon";
import { HoleFeed } from "../api/hole-feed";
import { LeftDrafts } from "../asking/draft-list";
import { Home } from "../home/home";
import { Message } from "../ui/message";
import { Copyable, Notice } from "../ui/notice";
import { showError, Toasts } from "../ui/toasts";
import { HoleView } from "../workspace/hole-view";
import type { Elsewhere } from "../workspace/search-dialog";
import { hitHref, holeHref, holeIdOf, navigate, path } from "./router";

export function App({ daemon, linkWasRefused }: { daemon: Daemon; linkWasRefused: boolean }) {
  const holeId = holeIdOf(path.value);
  if (!credential.value) return <SignInAdvice holeId={holeId} linkWasRefused={linkWasRefused} />;
  return (
    <>
      {holeId === undefined ? <Home daemon={daemon} /> : <HolePage key={holeId} daemon={daemon} holeId={holeId} />}
      <Toasts />
    </>
  );
}

function SignInAdvice({ holeId, linkWasRefused }: { holeId: string | undefined; linkWasRefused: boolean }) {
  // The address can say anything, and this text is going to be pasted into a shell.
  const hole = holeId && /^\w[\w.-]*$/.test(holeId) ? ` ${holeId}` : "";
  return (
    <Notice title="Sign in from your terminal">
      <p>
        {linkWasRefused
          ? "That link has been used already, or has expired."
          : "Your holes are private, and this browser is not signed in."}{" "}
        Run this on the machine where Rabbithole lives, and it will open a fresh link.
      </p>
      <Copyable text={`rabbitholectl resume${hole}`} what="Command" />
      <Toasts />
    </Notice>
  );
}

function elsewhere(daemon: Daemon, holeId: string): Elsewhere {
  return {
    openHit: (hit) => navigate(hitHref(hit)),
    findPassages: (query) => daemon.findPassages(query),
    async openPassage(passage) {
      const hole = await daemon.openPassage(passage);
      if (hole.hole_id === holeId) return (await daemon.outline(holeId)).view;
      return navigate(holeHref(hole.hole_id));
    },
  };
}

function HolePage({ daemon, holeId }: { daemon: Daemon; holeId: string }) {
  const feed = useMemo(() => new HoleFeed(daemon, holeId), []);
  useLayoutEffect(() => () => feed.close(), []);
  const model = feed.model.value;
  const failure = feed.failure.value;

  if (failure?.code === "not_found" || model?.hole.value.deleted_at) {
    const restore = () => daemon.restoreHole(holeId).then(() => feed.load(), showError);
    return (
      <Notice title="This hole is not here">
        <p>{model ? "It was moved to the trash." : "It may be in the trash, or the address may be wrong."}</p>
        <div class="actions">
          <a class="button" href="/">
            All holes
          </a>
          <button type="button" class="button primary" onClick={() => void restore()}>
            Restore it
          </button>
        </div>
        <LeftDrafts holeId={holeId} />
      </Notice>
    );
  }
  if (model) return <HoleView model={model} elsewhere={elsewhere(daemon, holeId)} />;
  if (!failure) return <main class="notice loading" aria-label="Opening the hole" aria-busy="true" />;
  return (
    <Notice title="This hole could not be opened">
      <p>
        <Message text={failure.message} /> This page keeps trying.
      </p>
    </Notice>
  );
}
