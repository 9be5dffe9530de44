import type { ComponentChildren } from "preact";
import { Problem } from "./message";
import { useAction } from "./use-request";

interface FormProps {
  label: string;
  /** The name of the button that sends it. */
  action: string;
  /** Is given a way to read each field by its name, trimmed. */
  send: (field: (name: string) => string, form: HTMLFormElement) => Promise<unknown>;
  buttons?: ComponentChildren;
  children: ComponentChildren;
}

/** What was typed stays when sending fails, beside the reason. */
export function Form({ label, action, send, buttons, children }: FormProps) {
  const { isBusy, problem, run } = useAction();
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const fields = new FormData(form);
    run(() => send((name) => String(fields.get(name) ?? "").trim(), form));
  };
  return (
    <form class="form" aria-label={label} aria-busy={isBusy} onSubmit={onSubmit}>
      {children}
      <div class="actions">
        <button type="submit" class="button primary" disabled={isBusy}>
          {isBusy ? "Working…" : action}
        </button>
        {buttons}
      </div>
      <Problem text={problem} />
    </form>
  );
}

interface FieldProps {
  label: string;
  name: string;
  value?: string | undefined;
  placeholder?: string | undefined;
  required?: boolean;
  secret?: boolean;
}

export function Field({ label, value, secret, ...rest }: FieldProps) {
  return (
    <label>
      {label}
      {secret ? <input type="password" autocomplete="off" {...rest} /> : <input dir="auto" defaultValue={value ?? ""} {...rest} />}
    </label>
  );
}
