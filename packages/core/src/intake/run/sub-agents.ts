import type { ToolCallPart } from "../../contracts/messages.js";
import type { RecordedSubAgent } from "../../contracts/run.js";

/** Each sub-agent under the call that it follows. Those that follow none are under `undefined`. */
export function subAgentsByCall(
  subAgents: readonly RecordedSubAgent[] | undefined,
  pairs: readonly { call: ToolCallPart }[],
): Map<ToolCallPart | undefined, RecordedSubAgent[]> {
  const placed = new Map<ToolCallPart | undefined, RecordedSubAgent[]>();
  if (!subAgents) return placed;
  const calls = new Map(pairs.map(({ call }) => [call.id, call]));
  for (const subAgent of subAgents) {
    const call = subAgent.toolCallId === undefined ? undefined : calls.get(subAgent.toolCallId);
    const siblings = placed.get(call) ?? [];
    siblings.push(subAgent);
    placed.set(call, siblings);
  }
  return placed;
}
