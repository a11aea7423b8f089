// One conversation, as each provider and framework writes it. A step is some parallel calls, and a
// call is { id, name, args, text, failed }, where `text` is its result or its error.

const json = JSON.stringify;
const say = (role, content) => ({ role, content });
const text = (words) => ({ type: "text", text: words });

/** Joins a shape's way to write a request, a step and an answer. */
const shape =
  (ask, step, reply) =>
  ({ request, steps, answer }) => [ask(request), ...steps.flatMap(step), reply(answer)];
const chat = (step) =>
  shape(
    (request) => say("user", request),
    step,
    (answer) => say("assistant", answer),
  );
const plainResult = (call) => (call.failed ? json({ error: call.text }) : call.text);

const langChain = (pack) =>
  shape(
    (content) => pack("human", "HumanMessage", { content }),
    (calls) => [
      pack("ai", "AIMessage", {
        content: "",
        tool_calls: calls.map(({ id, name, args }) => ({ id, name, args, type: "tool_call" })),
      }),
      ...calls.map(({ id, text: content, failed }) =>
        pack("tool", "ToolMessage", {
          content,
          tool_call_id: id,
          status: failed ? "error" : "success",
        }),
      ),
    ],
    (content) => pack("ai", "AIMessage", { content, tool_calls: [] }),
  );

const gemini = (callKey, responseKey, unset) =>
  shape(
    (words) => ({ role: "user", parts: [{ ...unset, text: words }] }),
    (calls) => [
      {
        role: "model",
        parts: calls.map(({ name, args }) => ({ ...unset, [callKey]: { name, args } })),
      },
      {
        role: "user",
        parts: calls.map(({ name, text: words, failed }) => ({
          ...unset,
          [responseKey]: { name, response: { [failed ? "error" : "output"]: words } },
        })),
      },
    ],
    (words) => ({ role: "model", parts: [{ ...unset, text: words }] }),
  );

const uiTurn =
  (message, tool) =>
  ({ request, steps, answer }) => [
    message("user", [text(request)]),
    message("assistant", [
      ...steps.flatMap((calls) => [...calls.map(tool), { type: "step-start" }]),
      text(answer),
    ]),
  ];

export const RENDERINGS = {
  "OpenAI Chat": chat((calls) => [
    {
      role: "assistant",
      content: "One moment.",
      tool_calls: calls.map(({ id, name, args }) => ({
        id,
        type: "function",
        function: { name, arguments: json(args) },
      })),
    },
    ...calls.map((call) => ({ role: "tool", tool_call_id: call.id, content: plainResult(call) })),
  ]),
  "OpenAI Responses": chat((calls) => [
    ...calls.map(({ id, name, args }) => ({
      type: "function_call",
      call_id: id,
      name,
      arguments: json(args),
    })),
    ...calls.map((call) => ({
      type: "function_call_output",
      call_id: call.id,
      output: plainResult(call),
    })),
  ]),
  "OpenAI Agents, with empty ids": chat((calls) => [
    ...calls.map(({ name, args }) => ({
      type: "function_call",
      id: "r",
      callId: "",
      status: "completed",
      name,
      arguments: json(args),
    })),
    ...calls.map((call) => ({
      type: "function_call_result",
      callId: "",
      name: call.name,
      output: text(plainResult(call)),
    })),
  ]),
  Anthropic: chat((calls) => [
    say("assistant", [
      text("One moment."),
      ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
    ]),
    say(
      "user",
      calls.map(({ id, text: content, failed }) => ({
        type: "tool_result",
        tool_use_id: id,
        content,
        is_error: failed,
      })),
    ),
  ]),
  Ollama: chat((calls) => [
    {
      ...say("assistant", ""),
      tool_calls: calls.map(({ name, args }) => ({ function: { name, arguments: args } })),
    },
    ...calls.map((call) => ({ ...say("tool", plainResult(call)), tool_name: call.name })),
  ]),
  "AI SDK": chat((calls) => [
    say(
      "assistant",
      calls.map(({ id, name, args }) => ({
        type: "tool-call",
        toolCallId: id,
        toolName: name,
        input: args,
      })),
    ),
    say(
      "tool",
      calls.map(({ id, name, text: value, failed }) => ({
        type: "tool-result",
        toolCallId: id,
        toolName: name,
        output: { type: failed ? "error-text" : "text", value },
      })),
    ),
  ]),
  "AI SDK UI": uiTurn(
    (role, parts) => ({ role, parts }),
    ({ id, name, args, text: words, failed }) => ({
      type: `tool-${name}`,
      toolCallId: id,
      input: args,
      ...(failed
        ? { state: "output-error", errorText: words }
        : { state: "output-available", output: words }),
    }),
  ),
  Mastra: uiTurn(
    (role, parts) => ({ id: "m", role, content: { format: 2, parts } }),
    ({ id, name, args, text: words, failed }) => ({
      type: "tool-invocation",
      toolInvocation: {
        toolCallId: id,
        toolName: name,
        args,
        ...(failed
          ? { state: "output-error", errorText: words }
          : { state: "result", result: words }),
      },
    }),
  ),
  OpenTelemetry: chat((calls) => [
    {
      role: "assistant",
      parts: calls.map(({ id, name, args }) => ({ type: "tool_call", id, name, arguments: args })),
    },
    {
      role: "tool",
      parts: calls.map((call) => ({
        type: "tool_call_response",
        id: call.id,
        response: plainResult(call),
      })),
    },
  ]),
  Gemini: gemini("functionCall", "functionResponse", {}),
  "Gemini in Python": gemini("function_call", "function_response", {
    text: null,
    thought: null,
    function_call: null,
    inline_data: null,
  }),
  Bedrock: shape(
    (words) => say("user", [{ text: words }]),
    (calls) => [
      say(
        "assistant",
        calls.map(({ id, name, args }) => ({ toolUse: { toolUseId: id, name, input: args } })),
      ),
      say(
        "user",
        calls.map(({ id, text: words, failed }) => ({
          toolResult: {
            toolUseId: id,
            content: [{ text: words }],
            status: failed ? "error" : "success",
          },
        })),
      ),
    ],
    (words) => say("assistant", [{ text: words }]),
  ),
  "LangChain's constructor form": langChain((_, name, kwargs) => ({
    lc: 1,
    type: "constructor",
    id: ["langchain", "schema", "messages", name],
    kwargs,
  })),
  "LangChain's stored form": langChain((type, _, data) => ({ type, data })),
  "LangChain in Python": langChain((type, _, fields) => ({
    ...fields,
    type,
    name: null,
    additional_kwargs: {},
  })),
  "Pydantic AI": shape(
    (content) => ({ kind: "request", parts: [{ part_kind: "user-prompt", content }] }),
    (calls) => [
      {
        kind: "response",
        parts: calls.map(({ id, name, args }) => ({
          part_kind: "tool-call",
          tool_call_id: id,
          tool_name: name,
          args: json(args),
        })),
      },
      {
        kind: "request",
        parts: calls.map(({ id, name, text: content, failed }) => ({
          part_kind: failed ? "retry-prompt" : "tool-return",
          tool_call_id: id,
          tool_name: name,
          content,
        })),
      },
    ],
    (content) => ({ kind: "response", parts: [{ part_kind: "text", content }] }),
  ),
  Inspect: chat((calls) => [
    {
      ...say("assistant", ""),
      tool_calls: calls.map(({ id, name, args }) => ({ id, function: name, arguments: args })),
    },
    ...calls.map(({ id, name, text: message, failed }) => ({
      ...say("tool", failed ? "" : message),
      tool_call_id: id,
      function: name,
      error: failed ? { type: "unknown", message } : null,
    })),
  ]),
  ShareGPT: shape(
    (value) => ({ from: "human", value }),
    (calls) => [
      {
        from: "function_call",
        value: json(calls.map(({ name, args }) => ({ name, arguments: args }))),
      },
      {
        from: "observation",
        value: calls.length > 1 ? json(calls.map(plainResult)) : plainResult(calls[0]),
      },
    ],
    (value) => ({ from: "gpt", value }),
  ),
};
