import type { ComponentType } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { credential } from "../api/credential";
import { HoleView } from "../screens/hole/hole-view";
import type { Elsewhere } from "../screens/hole/search-dialog";
import { Home } from "../screens/home/home";
import { hitHref, holeHref, navigate, path } from "../state/address";
import type { Daemon } from "../sync/daemon";
import { HoleFeed } from "../sync/hole-feed";
import { Message } from "../ui/message";
import { Notice } from "../ui/notice";
import { onDemand } from "../ui/on-demand";
import { Toasts } from "../ui/toasts";
import { MissingHole } from "./missing-hole";
import { holeIdOf } from "./router";
import { SignedOut } from "./signed-out";

type Screen = ComponentType<{ daemon: Daemon }>;

const SCREENS: Record<string, Screen> = {
  "/library": onDemand(async (): Promise<Screen> => (await import("../screens/library/library")).Library),
  "/research": onDemand(async (): Promise<Screen> => (await import("../screens/library/research")).Research),
  "/review": onDemand(async (): Promise<Screen> => (await import("../screens/review/review")).Review),
  "/settings": onDemand(async (): Promise<Screen> => (await import("../screens/settings/settings")).Settings),
};

export function App({ daemon }: { daemon: Daemon }) {
  const holeId = holeIdOf(path.value);
  const Screen = SCREENS[path.value] ?? Home;
  if (!credential.value) return <SignedOut daemon={daemon} holeId={holeId} />;
  return (
    <>
      {holeId === undefined ? <Screen daemon={daemon} /> : <HolePage key={holeId} daemon={daemon} holeId={holeId} />}
      <Toasts />
    </>
  );
}

function elsewhere(daemon: Daemon, holeId: string): Elsewhere {
  return {
    openHit: (hit) => navigate(hitHref(hit)),
    findPassages: (query) => daemon.findPassages(query),
    async openPassage(passage, query) {
      const hole = await daemon.openPassage(passage, query);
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
    return <MissingHole daemon={daemon} feed={feed} holeId={holeId} />;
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
