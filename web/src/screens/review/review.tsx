import { useState } from "preact/hooks";
import type { Grade, ReviewItem } from "../../api/types";
import { timeZone } from "../../model/grades";
import type { Daemon } from "../../sync/daemon";
import { changeQuestion, review } from "../../sync/review";
import { ago } from "../../ui/ago";
import { Problem } from "../../ui/message";
import { showError, showToast } from "../../ui/toasts";
import { useLoaded } from "../../ui/use-request";
import { Page } from "../frame/frame";
import { Question } from "./question";
import { Shortcut } from "./shortcut";
import "../frame/pages.css";
import "./review.css";

const BATCH = 200;

/** A grade given on this page. The list in hand may be older than that. */
interface Given {
  item: ReviewItem;
  gradeId: string;
}

export function Review({ daemon: { outbox } }: { daemon: Daemon }) {
  const [given, setGiven] = useState<Given[]>([]);
  const [undone, setUndone] = useState<ReviewItem | undefined>(undefined);
  const [isAhead, setAhead] = useState(false);
  const unsent = outbox.held.value.flatMap(({ write }) => (write.type === "grade" || write.type === "ungrade" ? [write] : []));
  const { value, problem, reload } = useLoaded(() => review({ limit: BATCH, all: isAhead }), `${unsent.length === 0} ${isAhead}`);

  // A question that has come round again has another due time.
  const isGraded = ({ id, due_at }: ReviewItem) =>
    given.some(({ item }) => item.id === id && (isAhead || item.due_at === due_at)) ||
    unsent.findLast(({ questionId }) => questionId === id)?.type === "grade";
  const items = (value?.items ?? []).filter((item) => !isGraded(item) && item.id !== undone?.id);
  const current = undone ?? items[0];
  const left = items.length + Number(Boolean(undone)) + Math.max(0, (value?.due ?? 0) - BATCH);

  const grade = (item: ReviewItem, chosen: Grade) => {
    const body = { id: crypto.randomUUID(), grade: chosen, at: new Date().toISOString(), time_zone: timeZone() };
    outbox.add(item.hole_id, { type: "grade", questionId: item.id, body });
    setGiven([...given, { item, gradeId: body.id }]);
    setUndone(undefined);
  };
  const undo = () => {
    const { item, gradeId } = given.at(-1)!;
    outbox.add(item.hole_id, { type: "ungrade", questionId: item.id, gradeId });
    setGiven(given.slice(0, -1));
    setUndone(item);
  };
  const changed = () => {
    setUndone(undefined);
    reload();
  };
  const setDropped = ({ id }: ReviewItem, dropped: boolean) => changeQuestion(id, { dropped }).then(changed);
  const drop = (item: ReviewItem) =>
    void setDropped(item, true).then(() => showToast("Dropped.", { label: "Undo", run: () => void setDropped(item, false).catch(showError) }), showError);

  return (
    <Page title="Review">
      <div class="review-bar">
        <p role="status">{current && `${left.toLocaleString("en")} left`}</p>
        {given.length > 0 && <Shortcut keys="u" label="Undo the last grade" run={undo} />}
      </div>
      {current && <Question key={`${current.id} ${given.length}`} item={current} outbox={outbox} onGrade={(chosen) => grade(current, chosen)} onDrop={() => drop(current)} onEdited={changed} />}
      {value && !current && (
        <div class="home-empty">
          <p>
            {given.length > 0 ? "That is all for now." : "Nothing is due."}{" "}
            {value.next_due_at ? `The next question comes ${ago(value.next_due_at)}.` : given.length === 0 && "A question joins when you first answer a quiz."}
          </p>
          {value.next_due_at && !isAhead && (
            <button type="button" class="button" onClick={() => setAhead(true)}>
              Go through the others now
            </button>
          )}
        </div>
      )}
      {unsent.length > 0 && outbox.obstacle.value ? <p>Your grades are held in this browser until they can be sent.</p> : <Problem text={problem} />}
    </Page>
  );
}
