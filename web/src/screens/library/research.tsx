import type { Research as Run, ResearchSources } from "../../api/types";
import { holeHref } from "../../state/address";
import { dismissResearch, research, startResearch } from "../../sync/library";
import { Field, Form } from "../../ui/form";
import { Message, Problem } from "../../ui/message";
import { useAction, useLoaded } from "../../ui/use-request";
import { Page } from "../frame/frame";
import "../frame/pages.css";

const SOURCES: Record<ResearchSources, string> = { both: "The web and my library", web: "The web", library: "My library" };
const STEPS_SHOWN = 4;

const isUnderWay = ({ hole_id, error }: Run) => !hole_id && !error;

export function Research() {
  const { value, problem: trouble, reload } = useLoaded(research, undefined, (all) => all.research.some(isUnderWay));
  const { problem, run } = useAction(reload);
  const start = (field: (name: string) => string) => startResearch({ topic: field("topic"), sources: field("sources") as ResearchSources }).then(reload);
  return (
    <Page title="Research">
      <Form label="Research a topic" action="Research" send={start}>
        <Field label="Topic" name="topic" placeholder="A subject or a question" required />
        <label>
          From
          <select name="sources">
            {Object.entries(SOURCES).map(([sources, label]) => (
              <option key={sources} value={sources}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <p>
          Your model reads about it and writes a report, in a hole with the sources that it cites. The model and the web search are in{" "}
          <a class="link" href="/settings">
            the settings
          </a>
          .
        </p>
      </Form>
      <Problem text={problem ?? trouble} />
      <section aria-label="Topics">
        <ul class="rows">
          {value?.research.map((each) => (
            <li key={each.id}>
              <span class="dot" data-tone={each.error ? "danger" : each.hole_id ? "live" : "busy"} />
              <div aria-live="polite">
                <strong dir="auto">{each.topic}</strong>
                {!each.hole_id &&
                  each.steps.slice(-STEPS_SHOWN).map((step, index) => (
                    <p key={index}>
                      <Message text={step} />
                    </p>
                  ))}
                <Problem text={each.error} />
              </div>
              {each.hole_id && (
                <a class="button" href={holeHref(each.hole_id)}>
                  Read the report
                </a>
              )}
              <button type="button" class="button" onClick={() => run(() => dismissResearch(each.id))}>
                {isUnderWay(each) ? "Cancel" : "Dismiss"}
              </button>
            </li>
          ))}
        </ul>
      </section>
    </Page>
  );
}
