import { useState } from "preact/hooks";
import { FollowUp } from "../asking/follow-up";
import type { Card } from "../model/card";
import { IS_LIVE } from "../model/link";
import { isLongDocument } from "../model/threads";
import { useModel, usePanes } from "../state/context";
import { THREADS_ON_SHOW } from "../state/panes";
import { Icon } from "../ui/icon";
import { plural } from "../ui/plural";
import { isNarrow } from "../ui/preferences";
import { Pane } from "./pane";
import { branchesOf, Rail } from "./rail";

/** A document, with an answer beside it or else the list of its branches. On a narrow screen those are a sheet over it. */
export function Reader() {
  const panes = usePanes();
  const source = panes.source.value;
  const threads = panes.threads.value.slice(-THREADS_ON_SHOW);
  const [isListRaised, raiseList] = useState(false);
  if (!source) return null;
  const answer = threads.at(-1);
  const isRaised = answer ? panes.mayCoverSource.value : isListRaised;
  const raise = (raised: boolean) => (answer ? (panes.mayCoverSource.value = raised) : raiseList(raised));

  return (
    <main class="reading" aria-label="Reader" data-raised={isRaised || undefined}>
      <Pane key={source.id} card={source} place="source" onTurnedTo={() => raise(false)} />
      <div class="side">
        {isNarrow.value && <SheetHandle source={source} answer={answer} isRaised={isRaised} onToggle={() => raise(!isRaised)} />}
        {threads.map((head) => (
          <Pane key={head.id} card={head} place={head === answer ? "beside" : "earlier"} />
        ))}
        {!answer && <Rail card={source} onChosen={() => raiseList(false)} />}
        {IS_LIVE && !answer && isLongDocument(source) && <FollowUp key={source.id} card={source} />}
      </div>
    </main>
  );
}

interface SheetHandleProps {
  source: Card;
  answer: Card | undefined;
  isRaised: boolean;
  onToggle: () => void;
}

function SheetHandle({ source, answer, isRaised, onToggle }: SheetHandleProps) {
  const count = branchesOf(source).length;
  const hasOthers = useModel().roots.value.length > 1 || source.parent;
  if (!answer && count === 0 && !hasOthers) return null;
  return (
    <button type="button" class="sheet-handle" aria-expanded={isRaised} onClick={onToggle}>
      <span dir="auto">{answer?.title ?? (count > 0 ? plural(count, "branch", "branches") : "Also in this hole")}</span>
      <Icon name={isRaised ? "down" : "up"} />
    </button>
  );
}
