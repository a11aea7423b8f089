import { gradedRun } from "./world.js";

export const MARKUP = `"'></title></pre><img src=x onerror=alert(1)><script>alert(2)</script>&amp;`;

/** A run with markup in every field that a page shows. */
export function markupRun() {
  const call = { id: "1", type: "function", function: { name: MARKUP, arguments: MARKUP } };
  return gradedRun(MARKUP, 0, {
    tenantId: MARKUP,
    agentName: MARKUP,
    conversationId: MARKUP,
    system: MARKUP,
    messages: MARKUP,
    response: [
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: "1", content: `Error: ${MARKUP}` },
      { role: "assistant", content: MARKUP },
    ],
    subAgents: [{ agentName: MARKUP, status: "failed", error: MARKUP, messages: MARKUP }],
    context: MARKUP,
    reference: MARKUP,
    metadata: { grade: 0, why: MARKUP, [MARKUP]: MARKUP },
  });
}
