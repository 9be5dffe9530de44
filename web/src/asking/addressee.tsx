import type { AgentRef } from "../api/types";
import { agentName } from "../model/presence";
import { disclosure, offersChoice, standingBy } from "../model/responders";
import { useModel } from "../state/context";

interface AddresseeProps {
  value: AgentRef | undefined;
  onChange: (agent: AgentRef | undefined) => void;
}

/** Offered once there is a choice. It stays if the chosen agent leaves, so the ask never changes hands unseen. */
export function Addressee({ value, onChange }: AddresseeProps) {
  const agents = useModel().link.agents.value;
  if (!offersChoice(agents) && !value) return null;
  const choose = (chosen: string) => {
    const agent = [...agents, value].find((each) => each?.id === chosen);
    onChange(agent && { id: agent.id, name: agent.name });
  };
  return (
    <select
      class="addressee"
      aria-label="Who answers"
      value={value?.id ?? ""}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      <option value="">Anyone</option>
      {agents.map((agent) => (
        <option key={agent.id} value={agent.id}>
          {agentName(agent, agents)}
        </option>
      ))}
      {value && agents.every(({ id }) => id !== value.id) && <option value={value.id}>{value.name} (not here)</option>}
    </select>
  );
}

/** Says, before the ask is sent, that a responder would take it and where the text would go. */
export function Disclosure({ addressee, lead = "" }: { addressee: AgentRef | undefined; lead?: string }) {
  const agents = useModel().link.agents.value;
  const { responder } = (addressee ? agents.find(({ id }) => id === addressee.id) : standingBy(agents)) ?? {};
  return responder ? <p class="disclosure">{lead + disclosure(responder)}</p> : null;
}
