import { randomUUID } from "node:crypto";
import { AgentExecutor, createToolCallingAgent } from "@langchain/classic/agents";
import { Document } from "@langchain/core/documents";
import { type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { JsonOutputParser, StringOutputParser } from "@langchain/core/output_parsers";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import {
  RunnableBranch,
  RunnableLambda,
  RunnableParallel,
  RunnablePassthrough,
  RunnableSequence,
} from "@langchain/core/runnables";
import { FakeLLM, FakeRetriever } from "@langchain/core/utils/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { outline } from "../../../tests/support/captured-runs.ts";
import {
  book,
  calls,
  capturing,
  down,
  failures,
  forecast,
  modelAt,
  provider,
  readAll,
  reply,
  scripted,
  stalls,
} from "../test/agents.ts";

const prompt = ChatPromptTemplate.fromMessages([
  ["system", "Be brief."],
  ["human", "Answer: {question}"],
]);
const text = new StringOutputParser();

describe("a bare model", () => {
  it.for([false, true])(
    "is a run, invoked or streamed (Responses API: %s)",
    async (useResponsesApi) => {
      const { callbacks, runs } = capturing();
      const model = modelAt((await provider("It is raining.")).url, { useResponsesApi });
      await model.invoke("Weather?", { callbacks });
      await readAll(model.stream("Weather?", { callbacks }));
      await readAll(model.streamEvents("Weather?", { callbacks, version: "v2" }));
      const all = await runs();
      expect(all).toHaveLength(3);
      for (const run of all) {
        expect(outline(run)).toEqual({
          status: "completed",
          sent: ["user: Weather?"],
          said: ["assistant: It is raining."],
        });
        expect(run).toMatchObject({
          agentName: "agent",
          agentModel: "test",
          usage: { inputTokens: 100, outputTokens: 10 },
        });
        expect(run.metadata).toBeUndefined();
      }
    },
  );

  it("that completes text is a run", async () => {
    const { callbacks, outlines } = capturing();
    await new FakeLLM({ response: "Rain." }).invoke("Weather?", { callbacks });
    expect(await outlines()).toMatchObject([
      { sent: ["user: Weather?"], said: ["assistant: Rain."] },
    ]);
  });

  it.for([false, true])(
    "in the caller's tool loop is one run (in a scope: %s)",
    async (isScoped) => {
      const { callbacks, run, spotcheck } = capturing();
      const model = (await scripted(calls("book"), "Sorry.")).bindTools([book]);
      async function loop() {
        const messages: BaseMessage[] = [new HumanMessage("Book it")];
        messages.push(await model.invoke(messages, { callbacks }));
        const content = await book.invoke({ city: "Oslo" }, { callbacks }).catch(String);
        messages.push(new ToolMessage({ content, tool_call_id: "c1" }));
        await model.invoke(messages, { callbacks });
      }
      await (isScoped ? spotcheck.scope({}, loop) : loop());
      const only = await run();
      expect(outline(only).said).toEqual([
        'call book {"city":"Oslo"}',
        "result c1: Error: No seat",
        "assistant: Sorry.",
      ]);
      expect(only.tools).toMatchObject([{ name: "book", description: "Books a seat" }]);
    },
  );

  it("that fails gives a failed run, and the caller its error", async () => {
    const { callbacks, run } = capturing();
    await expect((await scripted(down)).invoke("Weather?", { callbacks })).rejects.toThrow("down");
    expect(await run()).toMatchObject({
      status: "failed",
      error: expect.stringContaining("The server is down."),
      agentModel: "gpt-4o",
    });
  });

  it.for([undefined, new Error("The client left.")])(
    "is aborted with its text so far (%s)",
    async (reason) => {
      const { callbacks, run } = capturing();
      const stop = new AbortController();
      const stream = await (await scripted(stalls)).stream("Weather?", {
        callbacks,
        signal: stop.signal,
      });
      await expect(async () => {
        for await (const { content } of stream)
          if (content === "s ra") setTimeout(() => stop.abort(reason), 5);
      }).rejects.toThrow();
      await expect
        .poll(async () => outline(await run()))
        .toMatchObject({ status: "aborted", said: ["assistant: It is ra"] });
    },
  );

  it("that times out has failed", async () => {
    const { callbacks, run } = capturing();
    const model = await scripted(() => {});
    await expect(model.invoke("Weather?", { callbacks, timeout: 20 })).rejects.toThrow();
    expect(await run()).toMatchObject({
      status: "failed",
      error: expect.stringMatching(/timeout/),
    });
  });
});

describe("a chain", () => {
  const retriever = new FakeRetriever({ output: [new Document({ pageContent: "Oslo: rain." })] });
  const rag = async (answer: string) =>
    RunnableSequence.from([
      {
        question: new RunnablePassthrough(),
        context: retriever.pipe((documents) => documents.map((each) => each.pageContent).join()),
      },
      ChatPromptTemplate.fromMessages([
        ["system", "Use: {context}"],
        ["human", "{question}"],
      ]),
      await scripted(answer),
      text,
    ]);

  it("is one run with its prompt and passages, however it is called", async () => {
    const { callbacks, runs } = capturing();
    const chain = await rag("It is raining.");
    await chain.invoke("Weather?", { callbacks });
    await readAll(chain.stream("Weather?", { callbacks }));
    await readAll(chain.streamEvents("Weather?", { callbacks, version: "v2" }));
    await chain.batch(["Weather?", "Weather?"], { callbacks });
    const all = await runs();
    expect(all).toHaveLength(5);
    for (const run of all) {
      expect(outline(run)).toEqual({
        status: "completed",
        sent: ["system: Use: Oslo: rain.", "user: Weather?"],
        said: ["assistant: It is raining."],
      });
      expect(run).toMatchObject({ agentName: "agent", context: ["Oslo: rain."] });
    }
  });

  it("gives each input of a batch its own answer, and its own failure", async () => {
    const { callbacks, runs } = capturing();
    const model = await scripted((request, response) => {
      const { content } = request.json.messages.at(-1);
      return content.endsWith("b")
        ? (down as typeof reply)(request, response, "")
        : reply(request, response, `${content}!`);
    });
    const inputs = ["a", "b", "c"].map((question) => ({ question }));
    await prompt.pipe(model).pipe(text).batch(inputs, { callbacks }, { returnExceptions: true });
    const seen = (await runs())
      .map(outline)
      .map(({ status, sent, said }) => [sent.at(-1), status, ...said]);
    expect(seen.sort()).toEqual([
      ["user: Answer: a", "completed", "assistant: Answer: a!"],
      ["user: Answer: b", "failed"],
      ["user: Answer: c", "completed", "assistant: Answer: c!"],
    ]);
  });

  it("answers with what it returned, and pays for its side calls", async () => {
    const { callbacks, run } = capturing();
    const model = await scripted("weather", "It is raining.", "Rain talk");
    const chain = RunnableLambda.from(async (question: string, config) => {
      await model.invoke(`Classify: ${question}`, config);
      const answer = await prompt.pipe(model).pipe(text).invoke({ question }, config);
      await model.invoke(`Write a title for: ${question}`, config);
      return answer;
    });
    await readAll(chain.stream("Weather?", { callbacks }));
    const only = await run();
    expect(outline(only)).toMatchObject({
      sent: ["system: Be brief.", "user: Answer: Weather?"],
      said: ["assistant: It is raining."],
    });
    expect(only.usage).toEqual({ inputTokens: 300, outputTokens: 30 });
  });

  it.for(["It is raining.", ""])("that passes its input on has the answer %j", async (answer) => {
    const { callbacks, run } = capturing();
    const chain = RunnablePassthrough.assign({
      context: () => retriever.invoke("Oslo"),
      answer: prompt.pipe(await scripted(answer)).pipe(text),
    });
    await chain.invoke({ question: "Weather?" }, { callbacks });
    expect((await run()).inputs.modelResponse.text).toBe(answer);
  });

  const report = { answer: "Rain", sure: true };
  it.for([
    ["jsonSchema", false],
    ["functionCalling", false],
    ["functionCalling", true],
  ] as const)(
    "has its structured output as the answer (%s, raw: %s)",
    async ([method, includeRaw]) => {
      const { callbacks, said } = capturing();
      const model = await scripted(
        method === "jsonSchema" ? JSON.stringify(report) : calls("report", report),
      );
      const shape = z.object({ answer: z.string(), sure: z.boolean() });
      const structured = model.withStructuredOutput(shape, {
        name: "report",
        method,
        includeRaw: includeRaw as true,
      });
      await structured.invoke("Weather?", { callbacks });
      expect(await said()).toEqual(['assistant: {"answer":"Rain","sure":true}']);
    },
  );

  it("that streams JSON has the whole of it once", async () => {
    const { callbacks, said } = capturing();
    const chain = prompt.pipe(await scripted(JSON.stringify(report))).pipe(new JsonOutputParser());
    await readAll(chain.stream({ question: "Weather?" }, { callbacks }));
    expect(await said()).toEqual(['assistant: {"answer":"Rain","sure":true}']);
  });

  it("that recovers by a retry or a fallback is one completed run", async () => {
    const { callbacks, runs } = capturing();
    const retried = (await scripted(down, "Rain.")).withRetry({ stopAfterAttempt: 2 });
    const backed = (await scripted(down)).withFallbacks([await scripted("Rain.")]);
    await retried.invoke("Weather?", { callbacks });
    await backed.invoke("Weather?", { callbacks });
    await readAll(backed.stream("Weather?", { callbacks }));
    const whole = { status: "completed", sent: ["user: Weather?"], said: ["assistant: Rain."] };
    expect((await runs()).map(outline)).toEqual([whole, whole, whole]);
  });

  it("whose parser fails has failed", async () => {
    const { callbacks, run } = capturing();
    const chain = prompt.pipe(await scripted("No JSON")).pipe(new JsonOutputParser());
    await expect(chain.invoke({ question: "Weather?" }, { callbacks })).rejects.toThrow();
    expect((await run()).status).toBe("failed");
  });

  it("keeps an error that its own tool loop rewords, and each call once", async () => {
    const { callbacks, run } = capturing();
    const toolCalls = [
      ...(calls("book").toolCalls ?? []),
      ...(calls("forecast", undefined, "c2").toolCalls ?? []),
    ];
    const model = await scripted({ toolCalls }, "Sorry.");
    const chain = RunnableLambda.from(async (question: string, config) => {
      const messages: BaseMessage[] = [new HumanMessage(question)];
      const asking = await model.invoke(messages, config);
      messages.push(asking);
      for (const { name, args, id = "" } of asking.tool_calls ?? []) {
        const content = await (name === "book" ? book : forecast)
          .invoke(args as never, config)
          .catch(() => "Try later.");
        messages.push(new ToolMessage({ content, tool_call_id: id }));
      }
      return model.invoke(messages, config);
    });
    await chain.invoke("Book it", { callbacks });
    const only = await run();
    expect(outline(only).said).toEqual([
      'call book {"city":"Oslo"}',
      'call forecast {"city":"Oslo"}',
      "error c1: No seat",
      "result c2: Rain in Oslo",
      "assistant: Sorry.",
    ]);
    expect(failures(only)).toEqual(["book: No seat"]);
  });

  it("keeps the steps that it returns from an agent elsewhere, and not those it was given", async () => {
    const { callbacks, run } = capturing();
    const turn = (id: string, content: string) => [
      { role: "user", content: "Book it" },
      { role: "assistant", content: "", tool_calls: [{ id, name: "book", args: {} }] },
      { role: "tool", tool_call_id: id, content },
      { role: "assistant", content: "Done." },
    ];
    const [earlier, [request, ...steps]] = [turn("c0", "Error: Old"), turn("c1", "Error: No seat")];
    const remote = RunnableLambda.from((given: unknown[]) => ({ messages: [...given, ...steps] }));
    await remote.invoke([...earlier, request], { callbacks });
    const only = await run();
    expect([outline(only).said.length, failures(only)]).toEqual([3, ["book: Error: No seat"]]);
  });

  it("that hands its runId to its branches has the answer of the one it took", async () => {
    const { callbacks, run } = capturing();
    const runId = randomUUID();
    const chain = RunnableBranch.from([
      [() => false, () => "No"],
      prompt.pipe(await scripted("Rain.")).pipe(text),
    ]);
    await readAll(chain.stream({ question: "Weather?" }, { callbacks, runId }));
    expect(await run()).toMatchObject({ id: runId, inputs: { modelResponse: { text: "Rain." } } });
  });

  it("of parallel models answers with all of them", async () => {
    const { callbacks, said } = capturing();
    const chain = RunnableParallel.from({
      joke: await scripted("Ha."),
      poem: await scripted("O rain."),
    });
    await chain.invoke("Weather?", { callbacks });
    expect(JSON.parse((await said()).join().replace("assistant: ", ""))).toEqual({
      joke: "Ha.",
      poem: "O rain.",
    });
  });

  it("is not a prompt, a tool or a retriever alone", async () => {
    const { callbacks, runs, errors } = capturing();
    await prompt.invoke({ question: "Weather?" }, { callbacks });
    await forecast.invoke({ city: "Oslo" }, { callbacks });
    await retriever.invoke("Oslo", { callbacks });
    expect([await runs(), errors]).toEqual([[], []]);
  });
});

describe("an AgentExecutor", () => {
  async function executor() {
    const replies = [
      calls("book"),
      calls("fly", {}, "c2"),
      calls("forecast", {}, "c3"),
      calls("forecast", undefined, "c4"),
    ];
    const tools = [book, forecast];
    const scratchpad = ChatPromptTemplate.fromMessages([
      ["human", "{input}"],
      ["placeholder", "{agent_scratchpad}"],
    ]);
    const agent = createToolCallingAgent({
      llm: await scripted(...replies, "Done."),
      tools,
      prompt: scratchpad,
    });
    return new AgentExecutor({
      agent,
      tools,
      returnIntermediateSteps: true,
      handleParsingErrors: true,
      handleToolRuntimeErrors: String,
    });
  }

  it.for(["captured", "observed"])("has each call that failed or never ran (%s)", async (how) => {
    const { callbacks, run, spotcheck } = capturing();
    const response = await (await executor()).invoke(
      { input: "Book it" },
      how === "captured" ? { callbacks } : {},
    );
    if (how === "observed")
      spotcheck.observe({ id: "1", agentName: "a", messages: "Book it", response });
    const only = await run();
    expect(failures(only)).toEqual([
      expect.stringMatching(/^book: (Error: )?No seat$/),
      "fly: fly is not a valid tool, try another one.",
      "forecast: Invalid or incomplete tool input. Please try again.",
    ]);
    expect(outline(only).sent).toEqual(["user: Book it"]);
    expect(outline(only).said.slice(6)).toEqual([
      'call forecast {"city":"Oslo"}',
      "result c4: Rain in Oslo",
      "assistant: Done.",
    ]);
  });
});
