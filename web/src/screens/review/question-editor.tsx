import type { ReviewItem } from "../../api/types";
import { changeQuestion } from "../../sync/review";
import { Form } from "../../ui/form";

/** The question keeps its schedule, and its card gets the new words as a version. */
export function QuestionEditor({ item, onEdited, onClose }: { item: ReviewItem; onEdited: () => void; onClose: () => void }) {
  const others = item.options?.filter((option) => option !== item.answer) ?? [];
  const save = async (field: (name: string) => string) => {
    const [answer, wrong] = [field("answer"), field("wrong").split(/\s*\n\s*/).filter(Boolean)];
    const options = wrong.length > 0 ? wrong.toSpliced(item.options?.indexOf(item.answer) ?? 0, 0, answer) : undefined;
    await changeQuestion(item.id, { quiz: { question: field("question"), answer, options, explanation: field("explanation") || undefined } });
    onEdited();
    onClose();
  };
  const fields = [
    ["question", "Question", item.question],
    ["answer", "Answer", item.answer],
    ["wrong", "Wrong options, one to a line. With none, the answer is hidden", others.join("\n")],
    ["explanation", "Explanation", item.explanation ?? ""],
  ];
  const cancel = (
    <button type="button" class="button" onClick={onClose}>
      Cancel
    </button>
  );
  return (
    <Form label="Edit the question" action="Save" send={save} buttons={cancel}>
      {fields.map(([name, label, text]) => (
        <label key={name}>
          {label}
          <textarea name={name} rows={3} dir="auto" defaultValue={text} />
        </label>
      ))}
    </Form>
  );
}
