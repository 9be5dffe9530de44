import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Grade, ReviewItem } from "../../api/types";
import { showPhrase } from "../../card/markdown";
import { Quote } from "../../card/quote";
import { GRADES } from "../../model/grades";
import { cardQuery } from "../../model/view";
import { holeHref, navigate } from "../../state/address";
import type { Outbox } from "../../sync/outbox";
import { showToast } from "../../ui/toasts";
import { QuestionEditor } from "./question-editor";
import { Shortcut } from "./shortcut";

interface QuestionProps {
  item: ReviewItem;
  outbox: Outbox;
  onGrade: (grade: Grade) => void;
  onDrop: () => void;
  onEdited: () => void;
}

export function Question({ item, outbox, onGrade, onDrop, onEdited }: QuestionProps) {
  const { hole_id: holeId, question, options, answer, explanation, source } = item;
  /** The option picked, or for a hidden answer the answer itself. */
  const [given, setGiven] = useState<string | undefined>(undefined);
  const [isEditing, setEditing] = useState(false);
  if (isEditing) return <QuestionEditor item={item} onEdited={onEdited} onClose={() => setEditing(false)} />;

  const visit = (query: string) => navigate(holeHref(holeId) + query);
  const ask = () => {
    const [nodeId, wrong] = [crypto.randomUUID(), given === answer ? "" : ` I said: ${given}`];
    const body = { parent_node_id: item.node_id, question: `I missed this in review: ${question}${wrong}\n\nHelp me see why the answer is: ${answer}` };
    outbox.add(holeId, { type: "ask", nodeId, body });
    showToast(`Asked in ${item.hole_title}.`, { label: "Open", run: () => visit(cardQuery(nodeId, "reader")) });
    onGrade("again");
  };
  const suggested = given === answer ? "good" : "again";
  const words = source.quote ? { text: source.quote, page: source.page } : undefined;
  return (
    <article class="review-question" aria-label="Question">
      <p class="eyebrow" dir="auto">
        {item.hole_title}
      </p>
      <h2>
        <Phrase text={question} />
      </h2>
      {options?.map((option, index) =>
        given === undefined ? (
          <Shortcut key={index} keys={String(index + 1)} class="review-option" label={<Phrase text={option} />} run={() => setGiven(option)} />
        ) : (
          <div key={index} class="button review-option" data-keys={option === answer ? "✓" : option === given ? "✕" : index + 1} data-state={option === answer ? "right" : option === given ? "wrong" : undefined}>
            <Phrase text={option} />
          </div>
        ),
      )}
      {!options && given === undefined && <Shortcut keys="Space" isDefault label="Show the answer" run={() => setGiven(answer)} />}
      <div class="review-answer" role="status">
        {given !== undefined && (
          <>
            {options ? <strong>{given === answer ? "Correct." : "Not this time."}</strong> : <Phrase text={answer} />}
            {explanation && <Phrase text={explanation} />}
            {source.quote && source.quote !== answer && <Quote class="review-quote" text={source.quote} />}
          </>
        )}
      </div>
      {given !== undefined && (
        <div class="review-grades" role="group" aria-label="How well did you know it?">
          {(Object.keys(GRADES) as Grade[]).map((grade, index) => (
            <Shortcut key={grade} keys={String(index + 1)} isDefault={grade === suggested} label={GRADES[grade]} run={() => onGrade(grade)} />
          ))}
        </div>
      )}
      <div class="actions">
        {given !== undefined && <Shortcut keys="s" label="See the source" run={() => visit(cardQuery(source.node_id, "reader", words))} />}
        {given !== undefined && <Shortcut keys="a" label="I missed it: ask why" run={ask} />}
        <Shortcut keys="e" label="Edit" run={() => setEditing(true)} />
        <Shortcut keys="d" label="Drop" run={onDrop} />
      </div>
    </article>
  );
}

function Phrase({ text }: { text: string }) {
  const host = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => showPhrase(host.current!, text), [text]);
  return <span ref={host} dir="auto" />;
}
