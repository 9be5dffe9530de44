import { agentName } from "../hole/presence";
import { disclosure, offersChoice, standingBy } from "../hole/responders";
import { useWorkspace } from "../workspace/context";

/** Offered once there is a choice. It stays if the chosen agent leaves, so the ask never changes hands unseen. */
export function Addressee({ value, onChange }: { value: string; onChange: (agentId: string) => void }) {
  const agents = useWorkspace().model.link?.agents.value ?? [];
  if (!offersChoice(agents) && !value) return null;
  return (
    <select
      class="addressee"
      aria-label="Who answers"
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    >
      <option value="">Anyone</option>
      {agents.map((agent) => (
        <option key={agent.id} value={agent.id}>
          {agentName(agent, agents)}
        </option>
      ))}
      {value && agents.every(({ id }) => id !== value) && <option value={value}>An agent who left</option>}
    </select>
  );
}

/** Says, before the ask is sent, that a responder would take it and where the text would go. */
export function Disclosure({ addressee, lead = "" }: { addressee: string; lead?: string }) {
  const agents = useWorkspace().model.link?.agents.value ?? [];
  const { responder } = (addressee ? agents.find(({ id }) => id === addressee) : standingBy(agents)) ?? {};
  return responder ? <p class="disclosure">{lead + disclosure(responder)}</p> : null;
}
