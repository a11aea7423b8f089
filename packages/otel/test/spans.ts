// The attributes of spans, in the GenAI conventions.
export const says = (role, content) => ({ role, parts: [{ type: "text", content }] });
export const calls = (id) => ({
  role: "assistant",
  parts: [{ type: "tool_call", id, name: "weather", arguments: {} }],
});
export const agent = (name) => ({
  "gen_ai.operation.name": "invoke_agent",
  "gen_ai.agent.name": name,
});
export const chat = (input, output?) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.input.messages": JSON.stringify(input),
  "gen_ai.output.messages": output && JSON.stringify([output]),
});
export const answers = (text) => chat([says("user", "Hi")], says("assistant", text));
export const toolRun = (id, result?) => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.call.id": id,
  "gen_ai.tool.call.result": result,
});
