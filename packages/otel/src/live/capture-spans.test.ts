import { context, trace } from "@opentelemetry/api";
import { describe, expect, it, vi } from "vitest";
import { outline } from "../../../../tests/support/captured-runs.js";
import { agent, answers, calls, chat, says, toolRun, tracing } from "../../test/tracing.js";
import { traceReader } from "../traces/index.js";

const hi = says("user", "Hi");
const fail = (message) => () => Promise.reject(new Error(message));

describe("the same runs come from live spans and from their export", () => {
  const scenarios = {
    "two agents in one request": {
      act: ({ span }) =>
        span({}, async () => {
          await span(agent("a"), () => span({}, () => span(answers("One"))));
          await span(agent("b"), () => span(answers("Two")));
        }),
      said: [["assistant: One"], ["assistant: Two"]],
    },
    "an agent inside a tool": {
      act: ({ span }) =>
        span(agent("outer"), async () => {
          await span(chat([hi], calls("1")));
          await span(toolRun("1", "rain"), () =>
            span(agent("inner"), () => span(answers("Inner"))),
          );
          await span(answers("Outer"));
        }),
      said: [["call weather {}", "result 1: rain", "assistant: Outer"]],
    },
    "a hand-off, and a tool that fails": {
      act: ({ span }) =>
        span(agent("triage"), async () => {
          await span(chat([hi], calls("1")));
          await span(toolRun("1"), fail("down"));
          await span(agent("billing"), () => span(answers("Sorry")));
        }),
      said: [["call weather {}", "error 1: down", "assistant: Sorry"]],
    },
    "one call that two instrumentations both trace, after a retry": {
      act: ({ span }) =>
        span(agent("a"), async () => {
          await span(chat([hi]), fail("503"));
          await span(answers("Once"), () => span(answers("Once")));
        }),
      said: [["assistant: Once"]],
    },
    "a guardrail after the answer": {
      act: ({ span }) =>
        span({ "openinference.span.kind": "CHAIN" }, async () => {
          await span(answers("Answer"));
          await span({ "openinference.span.kind": "GUARDRAIL" }, () => span(answers("safe")));
        }),
      said: [["assistant: Answer"]],
    },
    "a span that covers two turns": {
      act: ({ span }) =>
        span(agent("a"), async () => {
          await span(answers("First"));
          await span(chat([hi, says("assistant", "First"), hi], says("assistant", "Second")));
        }),
      said: [["assistant: Second"]],
    },
    "an agent that holds its own content, set after it started": {
      act: ({ span }) =>
        span({}, async (active) => {
          active.setAttributes({
            "openinference.span.kind": "AGENT",
            "input.value": '{"q":1}',
            "output.value": "Own",
          });
          await span({ "gen_ai.operation.name": "chat" });
        }),
      said: [["assistant: Own"]],
    },
    "a streamed call that ends after its agent": {
      act: async ({ span, tracer }) =>
        (
          await span(agent("a"), () => tracer.startSpan("chat", { attributes: answers("Late") }))
        ).end(),
      said: [["assistant: Late"]],
    },
    "spans that are no runs": {
      act: ({ span }) =>
        span({ "openinference.span.kind": "CHAIN" }, () =>
          span({ "gen_ai.operation.name": "embeddings" }),
        ),
      said: [],
    },
  };

  it.each(Object.entries(scenarios))("for %s", async (_, { act, said }) => {
    const rig = tracing();
    await act(rig);
    const live = await rig.runs();
    expect(live.map((run) => outline(run).said).sort()).toEqual(said);
    const reader = traceReader();
    const exported = [...reader.add(await rig.otlp()), ...reader.end()];
    expect(exported.map(({ run }) => run?.id).sort()).toEqual(live.map(({ id }) => id).sort());
    const fresh = tracing();
    for (const { run } of exported) fresh.spotcheck.observe(run);
    expect((await fresh.outlines()).map((run) => run.said).sort()).toEqual(said);
    expect(rig.errors).toEqual([]);
  });
});

it("takes a run's fields from its spans", async () => {
  const { span, runs } = tracing();
  const own = {
    "spotcheck.run.id": "r1",
    "spotcheck.tenant.id": "acme",
    "gen_ai.conversation.id": "c",
  };
  const { traceId, spanId } = await span({ ...agent("support"), ...own }, async (active) => {
    await span({
      "openinference.span.kind": "RETRIEVER",
      "retrieval.documents.0.document.content": "Policy",
    });
    await span(answers("Hello"));
    return active.spanContext();
  });
  expect(await runs()).toMatchObject([
    {
      id: "r1",
      tenantId: "acme",
      agentName: "support",
      conversationId: "c",
      context: ["Policy"],
      traceId,
      spanId,
    },
  ]);
});

it("takes the duration from the span", async () => {
  const { tracer, runs } = tracing();
  tracer
    .startSpan("chat", { attributes: answers("Hi"), startTime: [1_800_000_000, 0] })
    .end([1_800_000_002, 0]);
  expect(await runs()).toMatchObject([{ durationMs: 2000 }]);
});

it("gives a run the scope in which its span started, wherever it ends", async () => {
  const { spotcheck, tracer, runs } = tracing();
  const open = spotcheck.scope({ tenantId: "acme" }, () =>
    tracer.startSpan("chat", { attributes: answers("Hi") }),
  );
  spotcheck.scope({ tenantId: "other" }, () => open.end());
  expect(await runs()).toMatchObject([{ tenantId: "acme" }]);
});

it("gives a failed run for an agent span that failed", async () => {
  const { span, runs } = tracing();
  await span(agent("a"), () => span(chat([hi])).then(fail("boom")));
  expect(await runs()).toMatchObject([{ status: "failed" }]);
});

it("does not parse the prompts of a run that is not sampled", async () => {
  const { span, counts } = tracing({ config: { options: { sampleRate: 0 } } });
  await span(agent("a"), () =>
    span({ ...answers("Hi"), "gen_ai.input.messages": '[{"role": broken' }),
  );
  expect(await counts()).toEqual({ "not-sampled": 1 });
});

describe("a run that cannot be read", () => {
  it.each([
    ["no content", { "gen_ai.operation.name": "chat" }],
    ["no reply", chat([hi])],
    [
      "hidden content",
      {
        "openinference.span.kind": "LLM",
        "input.value": "__REDACTED__",
        "output.value": "__REDACTED__",
      },
    ],
  ])("for having %s is counted, with one hint", async (_, attributes) => {
    const { span, counts, errors } = tracing();
    await span(agent("a"), () => span(attributes));
    await span(attributes);
    expect(await counts()).toEqual({ "invalid:no-content": 2 });
    expect(errors).toMatchObject([{ message: expect.stringContaining("CAPTURE_MESSAGE_CONTENT") }]);
  });

  it("for being cut short is not judged", async () => {
    const { span, runs, errors } = tracing({ spanLimits: { attributeValueLengthLimit: 100 } });
    await span(chat([says("user", "long ".repeat(50))], says("assistant", "Hi")));
    expect(await runs()).toEqual([]);
    expect(errors).toMatchObject([{ message: expect.stringContaining("VALUE_LENGTH_LIMIT") }]);
  });

  it("never throws into the code that ends the span", async () => {
    const { tracer, counts } = tracing();
    const open = tracer.startSpan("chat", {
      attributes: {
        ...answers("Hi"),
        "gen_ai.output.messages": '[{"role":"assistant","parts":[]},7]',
      },
    });
    expect(() => open.end()).not.toThrow();
    expect(await counts()).toEqual({ "invalid:unreadable": 1 });
  });
});

describe("a run that never ends", () => {
  function stuck({ tracer }, steps = 1) {
    const root = tracer.startSpan("agent", { attributes: agent("stuck") });
    const step = () =>
      tracer
        .startSpan(
          "chat",
          { attributes: answers("word ".repeat(200)) },
          trace.setSpan(context.active(), root),
        )
        .end();
    for (let count = 0; count < steps; count++) step();
    return { root, step };
  }

  it("is given up at the memory limit, and is not judged in part", async () => {
    const rig = tracing({ options: { maxBufferedBytes: 10_000 } });
    const { root, step } = stuck(rig, 100);
    await rig.span(agent("fine"), () => rig.span(answers("Hi")));
    step();
    root.end();
    expect(await rig.runs()).toMatchObject([{ agentName: "fine" }]);
    expect(await rig.counts()).toEqual({ admitted: 1, "invalid:unfinished": 1 });
  });

  it("is given up when idle, and at shutdown", async () => {
    const rig = tracing();
    stuck(rig);
    const later = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 31 * 60_000);
    stuck(rig);
    later.mockRestore();
    expect(await rig.counts()).toEqual({ "invalid:unfinished": 1 });
    await rig.provider.shutdown();
    expect(await rig.counts()).toEqual({ "invalid:unfinished": 2 });
  });
});

it("never judges a judge's spans, live or when they come back in an export", async () => {
  const judge = {
    name: "traced",
    evaluate: () => rig.span(answers("Verdict"), () => ({ score: 1 })),
  };
  const rig = tracing({ config: { judges: [judge] } });
  await rig.span(answers("Answer"));
  expect(await rig.runs()).toHaveLength(1);
  expect(await rig.runs()).toEqual([]);
  const exported = await rig.otlp();
  expect(JSON.stringify(exported)).toContain("Verdict");
  const reader = traceReader();
  reader.add(exported);
  expect(reader.end().map(({ run }) => run?.response)).toEqual([[says("assistant", "Answer")]]);
});
