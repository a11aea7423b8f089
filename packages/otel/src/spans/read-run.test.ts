import { toolCalls } from "@spotcheck/core";
import { describe, expect, it } from "vitest";
import { capturedRuns, outline } from "../../../../tests/support/captured-runs.js";
import { agent, answers, calls, chat, says, toolRun, tracing } from "../../test/tracing.js";
import { traceReader } from "../traces/index.js";

const hi = says("user", "Hi");
const resultOf = (id, response) => ({
  role: "tool",
  parts: [{ type: "tool_call_response", id, response }],
});
const fail = (message) => () => Promise.reject(new Error(message));

/** The one run that `act` gives, which must be the same live and from the export. */
async function traced(act, options?) {
  const rig = tracing(options);
  await act(rig.span);
  const [live, ...more] = await rig.runs();
  expect([more, rig.errors]).toEqual([[], []]);
  const reader = traceReader();
  const exported = capturedRuns();
  for (const { run } of [...reader.add(await rig.otlp()), ...reader.end()])
    exported.spotcheck.observe(run);
  const untimed = ({ completedAt: _, durationMs: __, ...run }) => run;
  expect((await exported.runs()).map(untimed)).toEqual([untimed(live)]);
  return live;
}

const failures = (run) =>
  toolCalls(run).flatMap(({ error, subAgent }) => (error ? [[subAgent?.agentName, error]] : []));

describe("sub-agents", () => {
  async function failingLoop(span) {
    await span(chat([says("user", "Find")], calls("in")));
    await span(toolRun("in"), fail("down"));
    await span(answers("Guessed"));
  }
  const asTool = (inner) => (span) =>
    span(agent("outer"), async () => {
      await span(chat([hi], calls("out")));
      await span({ ...toolRun("out", "rain"), "gen_ai.tool.name": "weather" }, () => inner(span));
      await span(answers("Outer"));
    });
  const finder = (span) => span(agent("finder"), () => failingLoop(span));

  it.each([
    ["an agent", finder, "finder"],
    ["a bare loop", failingLoop, "weather"],
    [
      "a graph",
      (span) => span({ "openinference.span.kind": "CHAIN" }, () => failingLoop(span)),
      "weather",
    ],
    [
      "an agent behind a second tool span",
      (span) => span(toolRun("mcp"), () => finder(span)),
      "finder",
    ],
    [
      "an agent whose content is off",
      (span) => span(agent("quiet"), () => span(toolRun("in"), fail("down"))),
      "quiet",
    ],
  ])("%s inside a tool is one, with its failing tool", async (_, inner, agentName) => {
    const run = await traced(asTool(inner));
    expect(outline(run).said).toEqual(["call weather {}", "result out: rain", "assistant: Outer"]);
    expect(run.subAgents).toMatchObject([{ agentName, toolCallId: "out", status: "completed" }]);
    expect(failures(run)).toEqual([[agentName, "down"]]);
  });

  it("nest, and keep their own failure", async () => {
    const run = await traced(
      asTool((span) => span(agent("broken"), () => asTool(finder)(span).then(fail("boom")))),
    );
    expect(run.subAgents).toMatchObject([{ agentName: "broken", status: "failed", error: "boom" }]);
    expect(failures(run)).toEqual([["finder", "down"]]);
  });

  it("a nested agent is one if its parent goes on afterwards", async () => {
    const run = await traced((span) =>
      span(agent("outer"), async () => {
        await span(chat([hi], calls("out")));
        await span(toolRun("out", "ok"));
        await finder(span);
        await span(chat([hi, calls("out"), resultOf("out", "ok")], says("assistant", "Outer")));
      }),
    );
    expect(outline(run).said).toEqual(["call weather {}", "result out: ok", "assistant: Outer"]);
    expect(run.subAgents).toMatchObject([{ agentName: "finder", toolCallId: "out" }]);
    expect(failures(run)).toEqual([["finder", "down"]]);
  });

  it("also when it is the parent's first step", async () => {
    const run = await traced((span) =>
      span(agent("outer"), async () => {
        await finder(span);
        await span(answers("It will rain, the finder says."));
      }),
    );
    expect(outline(run)).toMatchObject({ sent: ["user: Hi"], said: { length: 1 } });
    expect(failures(run)).toEqual([["finder", "down"]]);
  });

  it("or if its parent's span gives an answer of its own", async () => {
    const run = await traced((span) =>
      span({ ...answers("Own"), ...agent("outer") }, () => finder(span)),
    );
    expect(outline(run).said).toEqual(["assistant: Own"]);
    expect(failures(run)).toEqual([["finder", "down"]]);
  });

  it("an agent that gives the answer is none, though a title is written after it", async () => {
    const title = [says("system", "Write a title for this chat."), hi];
    const run = await traced((span) =>
      span(agent("wrapper"), async () => {
        await finder(span);
        await span(chat(title, says("assistant", "Greeting")));
      }),
    );
    expect(run.inputs.modelResponse.text).toBe("Guessed");
    expect(failures(run)).toEqual([[undefined, "down"]]);
  });

  it("count their tokens", async () => {
    const paid = { "gen_ai.usage.input_tokens": 10, "gen_ai.usage.output_tokens": 1 };
    const run = await traced((span) =>
      asTool(finder)((attributes, body) => span({ ...paid, ...attributes }, body)),
    );
    expect(run.usage).toEqual({ inputTokens: 40, outputTokens: 4 });
  });

  it("refuse the run when they are cut short, or nested too deeply", async () => {
    const { span, runs, errors } = tracing();
    await asTool(() => span({ ...answers("Hi"), "gen_ai.input.messages": '[{"role":"us' }))(span);
    const deep = (depth) => (depth === 0 ? finder : asTool(deep(depth - 1)));
    await deep(17)(span);
    expect(await runs()).toEqual([]);
    expect(errors.map(({ message }) => /cut short|too deeply/.exec(message)?.[0])).toEqual([
      "cut short",
      "too deeply",
    ]);
  });
});

it("keeps a step whose span was lost, as the next one's prompt shows it", async () => {
  const result = resultOf("c", "Error: down");
  const run = await traced((span) =>
    span({ ...chat([hi]), ...agent("a") }, () =>
      span(chat([hi, calls("c"), result], says("assistant", "Fine"))),
    ),
  );
  expect(failures(run)).toEqual([[undefined, "Error: down"]]);
});

it("takes metadata from the spans and the resource, the outermost first", async () => {
  const resource = {
    "service.version": "1.4",
    "deployment.environment.name": "prod",
    "spotcheck.metadata.region": "eu",
    "spotcheck.tenant.id": "acme",
    "host.name": "left out",
  };
  const own = { metadata: '{"plan":"pro","langgraph_step":1}', "spotcheck.metadata.region": "us" };
  const inner = {
    "ai.telemetry.metadata.plan": "free",
    "traceloop.association.properties.seats": 3,
  };
  const run = await traced(
    (span) => span({ ...agent("a"), ...own }, () => span({ ...answers("Hi"), ...inner })),
    { resource },
  );
  expect(run.tenantId).toBe("acme");
  expect(run.metadata).toEqual({
    release: "1.4",
    environment: "prod",
    region: "us",
    plan: "pro",
    seats: 3,
  });
});

describe("content in span events", () => {
  const text = JSON.stringify;
  const emit = (events) => (active) => {
    for (const [name, attributes] of events) active.addEvent(`gen_ai.${name}`, attributes);
  };
  const CHAT = { "gen_ai.operation.name": "chat" };
  const body = (value) => ({ "gen_ai.event.content": text(value) });
  const call = { id: "c", type: "function", function: { name: "weather", arguments: "{}" } };
  const DETAILS = "client.inference.operation.details";
  const result = resultOf("c", "rain");

  it.each([
    [
      "a JSON body for each message",
      [
        ["user.message", body({ content: "Hi" })],
        ["assistant.message", body({ tool_calls: [call] })],
        ["tool.message", body({ id: "c", content: "rain" })],
        ["choice", body({ index: 0, message: { content: "Rain." } })],
        ["choice", body({ index: 1, message: { content: "Another choice." } })],
      ],
    ],
    [
      "Bedrock's blocks for each message",
      [
        ["user.message", { content: text([{ text: "Hi" }]) }],
        [
          "assistant.message",
          { content: text([{ toolUse: { toolUseId: "c", name: "weather", input: {} } }]) },
        ],
        [
          "tool.message",
          { content: text([{ toolResult: { toolUseId: "c", content: [{ text: "rain" }] } }]) },
        ],
        ["choice", { message: text([{ text: "Rain." }]), finish_reason: "end_turn" }],
      ],
    ],
    [
      "the operation's details",
      [
        [DETAILS, { "gen_ai.input.messages": text([hi]) }],
        [DETAILS, { "gen_ai.input.messages": text([calls("c"), result]) }],
        [DETAILS, { "gen_ai.output.messages": text([says("assistant", "Rain.")]) }],
      ],
    ],
    [
      "a prompt and a completion",
      [
        ["content.prompt", { "gen_ai.prompt": text([hi, calls("c"), result]) }],
        ["content.completion", { "gen_ai.completion": "Rain." }],
      ],
    ],
  ])("is read from %s", async (_, events) => {
    expect(outline(await traced((span) => span(CHAT, emit(events))))).toMatchObject({
      sent: ["user: Hi"],
      said: ["call weather {}", "result c: rain", "assistant: Rain."],
    });
  });

  it("gives a tool its arguments, its result and its failure", async () => {
    const tool = { ...toolRun("c"), "gen_ai.tool.name": "weather", "gen_ai.tool.status": "error" };
    const events = [
      ["tool.message", { content: '{"city":"Oslo"}' }],
      ["choice", { message: text([{ text: "No such city" }]) }],
    ];
    const run = await traced((span) =>
      span({ ...answers("Sorry"), ...agent("a") }, () => span(tool, emit(events))),
    );
    expect(outline(run).said).toEqual([
      'call weather {"city":"Oslo"}',
      "error c: No such city",
      "assistant: Sorry",
    ]);
  });

  it.each([
    [
      "switched off",
      [
        ["user.message", body({ role: "user" })],
        ["choice", body({ message: {} })],
      ],
      {},
      "Switch content on",
    ],
    [
      "cut short",
      [
        ["user.message", { content: '[{"text":"H' }],
        ["choice", { message: "Hi" }],
      ],
      {},
      "cut short",
    ],
    [
      "partly dropped",
      [...Array(3).fill(["user.message", { content: "Hi" }]), ["choice", { message: "Hi" }]],
      { eventCountLimit: 2 },
      "EVENT_COUNT_LIMIT",
    ],
  ])("is refused when it is %s", async (_, events, spanLimits, hint) => {
    const { span, runs, errors } = tracing({ spanLimits });
    await span(CHAT, emit(events));
    expect(await runs()).toEqual([]);
    expect(errors).toMatchObject([{ message: expect.stringContaining(hint) }]);
  });
});
