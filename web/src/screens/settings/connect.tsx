// What this machine has that could answer. Showing this is what sets the search going.
import { useState } from "preact/hooks";
import type { Found, Host, Responder, ResponderSettings } from "../../api/types";
import { addResponder, discover, hosts, registerHost, tryResponder } from "../../sync/setup";
import { Field, Form } from "../../ui/form";
import { Problem } from "../../ui/message";
import { Copyable } from "../../ui/notice";
import { useAction, useLoaded } from "../../ui/use-request";
import "../frame/pages.css";

const NAMES: Record<string, string> = { ollama: "Ollama", "lm-studio": "LM Studio", local: "A local server", claude: "Claude Code", codex: "Codex" };
const PROVIDERS = {
  OpenAI: "https://api.openai.com/v1",
  Anthropic: "https://api.anthropic.com/v1",
  Gemini: "https://generativelanguage.googleapis.com/v1beta/openai",
  OpenRouter: "https://openrouter.ai/api/v1",
  Other: "",
};

type Add = (settings: ResponderSettings) => Promise<void>;

export function Connect({ prompt, onConnected }: { prompt: string; onConnected: (responder: Responder) => void }) {
  const found = useLoaded(discover);
  const agents = useLoaded(hosts);
  const add: Add = async (settings) => onConnected(await addResponder(settings));
  return (
    <>
      <section aria-label="On this machine">
        <h3 class="eyebrow">On this machine</h3>
        <ul class="rows">{found.value?.found.map((each) => <FoundRow key={each.url ?? each.name} found={each} add={add} />)}</ul>
        {!found.value && !found.problem && <p role="status">Looking…</p>}
        {found.value?.found.length === 0 && (
          <p>
            Ollama and LM Studio are not running, and neither Claude Code nor Codex is installed.{" "}
            <button type="button" class="link" onClick={found.reload}>
              Look again
            </button>
          </p>
        )}
        <Problem text={found.problem} />
      </section>
      {agents.value?.hosts.length !== 0 && (
        <section aria-label="Your agents">
          <h3 class="eyebrow">An agent, with its own tools</h3>
          <ul class="rows">{agents.value?.hosts.map((host) => <HostRow key={host.id} host={host} prompt={prompt} onChanged={agents.reload} />)}</ul>
          <Problem text={agents.problem} />
        </section>
      )}
      <section aria-label="A provider">
        <h3 class="eyebrow">A provider and a key</h3>
        <Provider add={add} />
      </section>
    </>
  );
}

function FoundRow({ found: { name, url, models = [], preset }, add }: { found: Found; add: Add }) {
  const [model, setModel] = useState(models[0]);
  const { isBusy, problem, run } = useAction();
  const [forwarded, setForwarded] = useState<Responder | undefined>(undefined);
  const title = NAMES[name] ?? name;
  const isForwarded = forwarded !== undefined && forwarded.model === model;
  const use = async () => {
    const tried = await tryResponder({ name, url, model, preset });
    // Only a trial shows that a local server passes a model on, and the person must see that first.
    if (tried.location === "remote" && !isForwarded && !model?.endsWith("cloud")) return setForwarded(tried);
    return add({ name, url, model, preset });
  };
  const fate = preset
    ? "Runs it with its tools off and your own sign-in, so your text goes to its provider. The provider’s terms decide whether your plan may be used this way."
    : isForwarded || model?.endsWith("cloud")
      ? "This model runs in the cloud, so your text leaves this machine."
      : `Your text goes to the program at ${URL.parse(url ?? "")?.host}.`;
  return (
    <li>
      <div>
        <strong>{title}</strong>
        <p>{preset || model ? fate : "It has no model to chat with. Download one there first."}</p>
        <Problem text={problem} />
      </div>
      {model && (
        <select aria-label={`Model of ${title}`} value={model} onChange={({ currentTarget }) => setModel(currentTarget.value)}>
          {models.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      )}
      <button type="button" class="button primary" disabled={isBusy || !(preset || model)} onClick={() => run(use)}>
        {isBusy ? "Trying…" : isForwarded ? "Use it anyway" : `Use ${title}`}
      </button>
    </li>
  );
}

function HostRow({ host: { id, name, file, change, error, must_quit_first }, prompt, onChanged }: { host: Host; prompt: string; onChanged: () => void }) {
  const [isShown, setShown] = useState(false);
  const { isBusy, problem, run } = useAction(onChanged);
  return (
    <li>
      <div>
        <strong>{name}</strong>
        {change && isShown && (
          <>
            <p>
              This goes in <code>{file}</code>, and the old file is kept. {must_quit_first && `Quit ${name} first, or it will overwrite this.`}
            </p>
            <pre tabIndex={0}>{change}</pre>
          </>
        )}
        {!change && !error && (
          <>
            <p>It knows Rabbithole. Start it afresh, and tell it:</p>
            <Copyable text={prompt} what="Prompt" />
          </>
        )}
        <Problem text={problem ?? error} />
      </div>
      {change && (
        <button type="button" class="button" disabled={isBusy} onClick={() => (isShown ? run(() => registerHost(id)) : setShown(true))}>
          {isShown ? "Make this change" : `Connect ${name}…`}
        </button>
      )}
    </li>
  );
}

function Provider({ add }: { add: Add }) {
  const [provider, setProvider] = useState<keyof typeof PROVIDERS>("OpenAI");
  const send = async (field: (name: string) => string) => {
    const url = PROVIDERS[provider] || field("url");
    const name = provider === "Other" ? (URL.parse(url)?.host ?? "other") : provider.toLowerCase();
    const settings = { name, url, model: field("model"), key: field("key") || undefined };
    await tryResponder(settings);
    await add(settings);
  };
  return (
    <Form label="A provider and a key" action="Try it and use it" send={send}>
      <label>
        Provider
        <select value={provider} onChange={({ currentTarget }) => setProvider(currentTarget.value as typeof provider)}>
          {Object.keys(PROVIDERS).map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      </label>
      {provider === "Other" && <Field label="Address" name="url" placeholder="https://…/v1" required />}
      <Field label="Model" name="model" required />
      <Field key={provider} label="Key" name="key" secret />
      <p>Your questions and the passages that they draw on go to {URL.parse(PROVIDERS[provider])?.host ?? "that address"}. The key stays on this machine.</p>
    </Form>
  );
}
