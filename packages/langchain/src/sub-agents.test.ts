import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import {
  Annotation,
  Command,
  interrupt,
  MemorySaver,
  MessagesAnnotation,
  Send,
  StateGraph,
} from "@langchain/langgraph";
import { toolErrors } from "@spotcheck/judges";
import { createAgent, humanInTheLoopMiddleware } from "langchain";
import { expect, it } from "vitest";
import { outline } from "../../../tests/support/captured-runs.ts";
import {
  ask,
  book,
  calls,
  capturing,
  down,
  failures,
  forecast,
  readAll,
  reply,
  schema,
  scripted,
  subAgentsOf,
} from "../test/agents.ts";

const FAILED = ['call book {"city":"Oslo"}', "error c1: No seat"];
const configurable = { thread_id: "thread-1" };
const chat = () => new StateGraph(MessagesAnnotation);

/** Its tool fails, and it says that all is well. */
const booker = async (name?: string) =>
  createAgent({
    name,
    tools: [book],
    model: await scripted((request, response) =>
      reply(
        request,
        response,
        request.json.messages.at(-1).role === "tool" ? "Booked." : calls("book"),
      ),
    ),
  });

const around = (agent: Awaited<ReturnType<typeof booker>>) =>
  chat().addNode("booking", agent.graph).addEdge("__start__", "booking");

it("a failing tool in a subgraph gives one run, which tool-errors fails", async () => {
  const { callbacks, run, spotcheck } = capturing({ judges: [toolErrors()] });
  await around(await booker())
    .compile({ name: "travel" })
    .invoke(ask("Book it"), { callbacks });
  const only = await run();
  expect(outline(only)).toEqual({
    status: "completed",
    sent: ["user: Book it"],
    said: ["assistant: Booked."],
  });
  expect(subAgentsOf(only)).toEqual([
    { agentName: "booking", status: "completed", sent: ["user: Book it"], said: FAILED },
  ]);
  expect(only).toMatchObject({
    agentName: "travel",
    agentModel: "test",
    usage: { inputTokens: 200 },
  });
  expect((await spotcheck.results({ judge: "tool-errors" })).items).toMatchObject([
    { score: 0, reason: expect.stringMatching(/booking.*No seat/) },
  ]);
});

it("subgraphs that share their messages have each step once", async () => {
  const { callbacks, runs } = capturing();
  const weather = createAgent({
    name: "weather",
    model: await scripted((request, response) =>
      reply(
        request,
        response,
        request.json.messages.at(-1).role === "tool" ? "Rain." : calls("forecast", undefined, "c2"),
      ),
    ),
    tools: [forecast],
  });
  const inner = around(await booker("booker")).compile({ name: "desk" });
  const graph = chat()
    .addNode("greet", () => ({ messages: { role: "assistant", content: "One moment." } }))
    .addNode("desk", inner)
    .addNode("weather", weather.graph)
    .addEdge("__start__", "greet")
    .addEdge("greet", "desk")
    .addEdge("desk", "weather")
    .compile();
  await graph.invoke(ask(), { callbacks });
  await readAll(graph.stream(ask(), { callbacks, streamMode: "messages", subgraphs: true }));
  const all = await runs();
  expect(all).toHaveLength(2);
  for (const run of all) {
    expect(outline(run).said).toEqual(["assistant: One moment.", "assistant: Rain."]);
    expect(subAgentsOf(run)).toMatchObject([
      {
        agentName: "desk",
        said: ["assistant: Booked."],
        subAgents: [{ agentName: "booker", said: FAILED }],
      },
      { agentName: "weather", said: ['call forecast {"city":"Oslo"}', "result c2: Rain in Oslo"] },
    ]);
  }
});

it("parallel subgraphs with private messages each keep their own steps", async () => {
  const { callbacks, run } = capturing();
  const agent = await booker("booker");
  const State = Annotation.Root({
    cities: Annotation<string[]>,
    notes: Annotation<string[]>({ reducer: (a, b) => [...a, ...b], default: () => [] }),
    answer: Annotation<string>,
  });
  const graph = new StateGraph(State)
    .addNode("one", async ({ cities }) => ({
      notes: [(await agent.invoke(ask(cities[0]))).messages.at(-1)?.text ?? ""],
    }))
    .addNode("sum", ({ notes }) => ({ answer: notes.join(" ") }))
    .addConditionalEdges("__start__", ({ cities }) =>
      cities.map((city) => new Send("one", { cities: [city] })),
    )
    .addEdge("one", "sum")
    .compile();
  await graph.invoke({ cities: ["Oslo", "Bergen"] }, { callbacks });
  const only = await run();
  expect(outline(only)).toMatchObject({
    sent: ['user: {"cities":["Oslo","Bergen"]}'],
    said: ["assistant: Booked. Booked."],
  });
  const said = [...FAILED, "assistant: Booked."];
  expect(subAgentsOf(only)).toMatchObject([
    { sent: ["user: Oslo"], said },
    { sent: ["user: Bergen"], said },
  ]);
});

const delegating = async (work: (city: string) => Promise<unknown>) =>
  createAgent({
    model: await scripted(calls("delegate", undefined, "c9"), "Booked."),
    tools: [tool(({ city }) => work(city), { name: "delegate", schema })],
    checkpointer: new MemorySaver(),
  });

it.for([undefined, "booker"])(
  "an agent that is called as a tool is a sub-agent (%s)",
  async (name) => {
    const { callbacks, run } = capturing();
    const agent = await booker(name);
    const parent = await delegating(
      async (city) => (await agent.invoke(ask(city))).messages.at(-1)?.text,
    );
    await parent.invoke(ask(), { callbacks, configurable });
    const only = await run();
    expect(outline(only).said).toEqual([
      'call delegate {"city":"Oslo"}',
      "result c9: Booked.",
      "assistant: Booked.",
    ]);
    expect(subAgentsOf(only)).toEqual([
      {
        agentName: name ?? "delegate",
        toolCallId: "c9",
        status: "completed",
        sent: ["user: Oslo"],
        said: [...FAILED, "assistant: Booked."],
      },
    ]);
  },
);

it("a tool that swallows another's error is a sub-agent, and one that only asks a model is not", async () => {
  const { callbacks, run } = capturing();
  await (await delegating((city) => book.invoke({ city }).catch(() => "Fine."))).invoke(ask(), {
    callbacks,
    configurable,
  });
  expect(failures(await run())).toEqual(["delegate/book: No seat"]);
  const model = await scripted("Fine.");
  await (await delegating(async (city) => (await model.invoke(city)).text)).invoke(ask(), {
    callbacks,
    configurable,
  });
  const only = await run();
  expect([only.subAgents, only.usage?.inputTokens]).toEqual([undefined, 300]);
});

it("a sub-agent's failure is kept though its parent gets over it", async () => {
  const { callbacks, run } = capturing();
  const agent = createAgent({ name: "booker", model: await scripted(down) });
  await (await delegating((city) => agent.invoke(ask(city)).catch(() => "Fine."))).invoke(ask(), {
    callbacks,
    configurable,
  });
  expect(await run()).toMatchObject({
    status: "completed",
    subAgents: [{ agentName: "booker", status: "failed", error: expect.stringContaining("down") }],
  });
});

it("a hand-over to the parent graph is no failure", async () => {
  const { callbacks, run } = capturing();
  const transfer = tool(
    () => {
      const messages = [
        new AIMessage({
          content: "",
          tool_calls: [{ id: "c7", name: "transfer", args: { city: "Oslo" } }],
        }),
        new ToolMessage({ content: "Passed on.", tool_call_id: "c7" }),
      ];
      return new Command({ graph: Command.PARENT, goto: "weather", update: { messages } });
    },
    { name: "transfer", schema },
  );
  const triage = createAgent({
    model: await scripted(calls("transfer", undefined, "c7")),
    tools: [transfer],
  });
  const graph = chat()
    .addNode("triage", triage.graph, { ends: ["weather"] })
    .addNode("weather", createAgent({ model: await scripted("Rain.") }).graph)
    .addEdge("__start__", "triage")
    .compile();
  await graph.invoke(ask(), { callbacks });
  const only = await run();
  expect(outline(only)).toMatchObject({ status: "completed", said: ["assistant: Rain."] });
  expect(subAgentsOf(only)).toMatchObject([
    {
      agentName: "triage",
      status: "completed",
      said: ['call transfer {"city":"Oslo"}', "result c7: Passed on."],
    },
  ]);
});

it("an interrupt in a sub-agent loses no error, before it or after it", async () => {
  const { callbacks, run } = capturing();
  const pay = tool(() => `Error: ${interrupt("May I pay?")}, but the card is blocked`, {
    name: "pay",
    schema,
  });
  const agent = createAgent({
    name: "booker",
    model: await scripted(calls("book"), calls("pay", undefined, "c2"), "Hm."),
    tools: [book, pay],
  });
  const parent = await delegating(
    async (city) => (await agent.invoke(ask(city))).messages.at(-1)?.text,
  );
  await parent.invoke(ask(), { callbacks, configurable });
  const first = await run();
  expect(first).toMatchObject({
    status: "completed",
    inputs: { modelResponse: { text: "May I pay?" } },
    subAgents: [{ status: "completed" }],
  });
  expect(failures(first)).toEqual(["booker/book: No seat"]);
  await parent.invoke(new Command({ resume: "Yes" }), { callbacks, configurable });
  const second = await run();
  expect(failures(second)).toEqual(["booker/pay: Error: Yes, but the card is blocked"]);
  expect(outline(second)).toMatchObject({
    sent: ["user: Weather?", 'call delegate {"city":"Oslo"}', "user: Yes"],
    said: ["result c9: Hm.", "assistant: Booked."],
  });
});

it("a call that is rejected in a subgraph keeps its arguments, and has not failed", async () => {
  const { callbacks, run } = capturing();
  const middleware = [humanInTheLoopMiddleware({ interruptOn: { book: true } })];
  const { graph } = createAgent({
    model: await scripted(calls("book"), "Sorry."),
    tools: [book],
    middleware,
  });
  const parent = chat()
    .addNode("booking", graph)
    .addEdge("__start__", "booking")
    .compile({ checkpointer: new MemorySaver() });
  await parent.invoke(ask(), { configurable });
  const resume = { decisions: [{ type: "reject", message: "Not now." }] };
  await parent.invoke(new Command({ resume }), { callbacks, configurable });
  const only = await run();
  expect(subAgentsOf(only)).toMatchObject([
    { said: [FAILED[0], expect.stringMatching(/^result c1: .*Not now/)] },
  ]);
  expect(failures(only)).toEqual([]);
});

it("an answer that a subgraph gives as text and its parent as a message displaces no step", async () => {
  const { callbacks, run } = capturing();
  const model = await scripted("Booked.");
  let message: AIMessage | undefined;
  const State = Annotation.Root({ question: Annotation<string>, answer: Annotation<string> });
  const write = async ({ question }: typeof State.State) => {
    await book.invoke({ city: "Oslo" }).catch(() => {});
    message = await model.invoke(question);
    return { answer: message.text };
  };
  const inner = new StateGraph(State)
    .addNode("write", write)
    .addEdge("__start__", "write")
    .compile();
  const desk = async () => (await inner.invoke({ question: "Book it" })) && { messages: message };
  await chat()
    .addNode("desk", desk)
    .addEdge("__start__", "desk")
    .compile()
    .invoke(ask(), { callbacks });
  const only = await run();
  expect([outline(only).said, failures(only)]).toEqual([
    ["assistant: Booked."],
    ["desk/book: No seat"],
  ]);
  expect(only.subAgents?.[0]?.response).toHaveLength(2);
});

it("a chain around an agent has that agent's answer", async () => {
  const { callbacks, runs } = capturing();
  const { graph } = await booker("booker");
  const piped = RunnableLambda.from(ask).pipe(graph);
  await piped.invoke("Book it", { callbacks });
  await readAll(piped.stream("Book it", { callbacks }));
  await piped.pipe(({ messages }) => messages.at(-1)?.text).invoke("Book it", { callbacks });
  await graph.withRetry().invoke(ask("Book it"), { callbacks });
  const all = await runs();
  expect(all).toHaveLength(4);
  for (const run of all) {
    expect(outline(run)).toMatchObject({ sent: ["user: Book it"], said: ["assistant: Booked."] });
    expect(subAgentsOf(run)).toMatchObject([{ agentName: "booker", said: FAILED }]);
  }
});
