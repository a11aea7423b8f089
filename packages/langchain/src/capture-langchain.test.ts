import { randomUUID } from "node:crypto";
import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { AIMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import {
  Command,
  interrupt,
  MemorySaver,
  MessagesAnnotation,
  StateGraph,
} from "@langchain/langgraph";
import { ChatOpenAI, ChatOpenAICompletions } from "@langchain/openai";
import { defineJudge, type Spotcheck } from "@spotcheck/core";
import { captureOpenAI } from "@spotcheck/openai";
import { createAgent } from "langchain";
import OpenAI from "openai";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { outline } from "../../../tests/support/captured-runs.ts";
import {
  ask,
  book,
  calls,
  capturing,
  failures,
  forecast,
  provider,
  readAll,
  reply,
  schema,
  scripted,
  stalls,
} from "../test/agents.ts";
import { captureLangChain } from "./capture-langchain.ts";
import { ABANDONED_AFTER_MS } from "./invocation.ts";
import { MAX_SPANS } from "./invocations.ts";

const STEPS = ['call book {"city":"Oslo"}', "error c1: No seat", "assistant: Sorry."];
const booker = async () =>
  createAgent({ model: await scripted(calls("book"), "Sorry."), tools: [book] });
const echo = RunnableLambda.from((text: string) => `${text}!`);

function oneNode(node: (state: typeof MessagesAnnotation.State) => unknown) {
  return new StateGraph(MessagesAnnotation)
    .addNode("node", node as never)
    .addEdge("__start__", "node")
    .compile();
}

async function counted(spotcheck: Spotcheck) {
  await spotcheck.drain();
  return (await spotcheck.status()).counts;
}

describe("a run's fields", () => {
  it("come from the config, over the handler's", async () => {
    const options = {
      agentName: "support",
      tenantId: "any",
      metadata: { release: "1.4", plan: "free" },
    };
    const { callbacks, run } = capturing({}, options);
    const runId = randomUUID();
    const metadata = { tenantId: 7, plan: "pro", accessToken: "secret" };
    await (await booker()).invoke(ask(), {
      callbacks,
      runId,
      metadata,
      configurable: { thread_id: "t", apiKey: "secret" },
    });
    const only = await run();
    expect(only).toMatchObject({
      id: runId,
      agentName: "support",
      tenantId: "7",
      conversationId: "t",
    });
    expect(only.metadata).toEqual({ release: "1.4", plan: "pro" });
  });

  it("come from a scope, over the config", async () => {
    const { callbacks, run, spotcheck } = capturing();
    await spotcheck.scope({ id: "request-1", tenantId: "acme" }, async () => {
      await echo.invoke("Hi", { callbacks, runName: "greeter", metadata: { tenantId: "other" } });
    });
    expect(await run()).toMatchObject({ id: "request-1", tenantId: "acme", agentName: "greeter" });
  });

  it("are their own, among many invocations at once", async () => {
    const { callbacks, runs } = capturing();
    const model = await scripted((request, response) => {
      const { role, content } = request.json.messages.at(-1);
      const said = role === "tool" ? content : calls("forecast", { city: content });
      setTimeout(() => reply(request, response, said), Math.random() * 20);
    });
    const agent = createAgent({ model, tools: [forecast] }).withConfig({ callbacks });
    const tenants = Array.from({ length: 20 }, (_, index) => `t${index}`);
    await Promise.all(
      tenants.map((tenantId) => agent.invoke(ask(tenantId), { metadata: { tenantId } })),
    );
    const all = await runs();
    expect(all.map(({ tenantId }) => tenantId).sort()).toEqual(tenants.sort());
    for (const run of all) {
      const city = run.tenantId;
      expect(outline(run).said).toEqual([
        `call forecast {"city":"${city}"}`,
        `result c1: Rain in ${city}`,
        `assistant: Rain in ${city}`,
      ]);
    }
  });
});

describe("one run, and nothing twice", () => {
  it("from two handlers", async () => {
    const { callbacks, said, spotcheck } = capturing();
    await (await booker())
      .withConfig({ callbacks })
      .invoke(ask(), { callbacks: [captureLangChain(spotcheck)] });
    expect(await said()).toEqual(STEPS);
  });

  it("from a handler on the model alone", async () => {
    const { callbacks, run } = capturing();
    const configuration = { baseURL: (await provider(calls("book"), "Sorry.")).url };
    const model = new ChatOpenAI({ model: "gpt-4o", apiKey: "sk-test", configuration, callbacks });
    await createAgent({ model, tools: [book] }).invoke(ask(), { configurable: { thread_id: "t" } });
    const only = await run();
    expect([only.conversationId, failures(only)]).toEqual([
      "t",
      [expect.stringContaining("No seat")],
    ]);
  });

  it.for(["state", "text"])("in a wrapped function that returns the %s", async (kind) => {
    const { callbacks, run, spotcheck } = capturing();
    const graph = new StateGraph(MessagesAnnotation)
      .addNode("booking", (await booker()).graph)
      .addEdge("__start__", "booking")
      .compile();
    const agent = async (question: string) => {
      const state = await graph.invoke(ask(question), { callbacks });
      return kind === "state" ? state : state.messages.at(-1)?.text;
    };
    await spotcheck.wrap(agent, { agentName: "support" })("Book it");
    const only = await run();
    expect([only.agentName, outline(only).said, failures(only)]).toEqual([
      "support",
      ["assistant: Sorry."],
      ["booking/book: No seat"],
    ]);
  });

  it("in a wrapped function that is interrupted and resumed", async () => {
    const { callbacks, run, spotcheck } = capturing();
    const pay = tool(() => `Error: ${interrupt("May I pay?")}`, { name: "pay", schema });
    const model = await scripted(
      "Hello.",
      calls("book"),
      { text: "Paying.", ...calls("pay", undefined, "c2") },
      "Sorry.",
    );
    const graph = createAgent({ model, tools: [book, pay], checkpointer: new MemorySaver() });
    const config = { callbacks, configurable: { thread_id: "t" } };
    const agent = spotcheck.wrap(
      (text: string) =>
        graph.invoke(text === "Yes" ? new Command({ resume: text }) : ask(text), config),
      { agentName: "support" },
    );
    const turn = async (text: string) => {
      await agent(text);
      const only = await run();
      return [only.inputs.modelResponse.text, ...failures(only)];
    };
    expect(await turn("Hi")).toEqual(["Hello."]);
    expect(await turn("Book it")).toEqual(["May I pay?", "book: No seat"]);
    expect(await turn("Yes")).toEqual(["Sorry.", "pay: Error: Yes"]);
  });

  const clientAt = (baseURL: string, spotcheck: Spotcheck) =>
    captureOpenAI(new OpenAI({ baseURL, apiKey: "sk-test" }), spotcheck, { agentName: "client" });
  const chat = (client: OpenAI, messages: OpenAI.ChatCompletionMessageParam[]) =>
    client.chat.completions.create({ model: "gpt-4o", messages });

  it.for([false, true])("over a captured client (in a scope: %s)", async (isScoped) => {
    const { callbacks, run, spotcheck } = capturing();
    const { url } = await provider(calls("book"), "Sorry.");
    const model = new ChatOpenAICompletions({ model: "gpt-4o", apiKey: "sk-test" });
    Object.assign(model, { client: clientAt(url, spotcheck) });
    const within = (work: () => Promise<unknown>) =>
      isScoped ? spotcheck.scope({}, work) : work();

    await within(() => createAgent({ model, tools: [book] }).invoke(ask(), { callbacks }));
    const only = await run();
    expect([outline(only).said, only.usage?.inputTokens]).toEqual([STEPS, 200]);
    await within(() => model.invoke("Hi", { callbacks }));
    expect((await run()).usage?.inputTokens).toBe(100);
    await within(() => readAll(model.stream("Hi", { callbacks })));
    expect((await run()).usage?.inputTokens).toBe(100);
  });

  it("from a node that runs its own tool loop on a captured client", async () => {
    const { callbacks, run, spotcheck } = capturing();
    const client = clientAt((await provider(calls("book"), "Sorry.")).url, spotcheck);
    const graph = oneNode(async () => {
      const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: "Book it" }];
      messages.push((await chat(client, messages)).choices[0]?.message as never);
      messages.push({ role: "tool", tool_call_id: "c1", content: "Error: No seat" });
      return {
        messages: new AIMessage((await chat(client, messages)).choices[0]?.message.content ?? ""),
      };
    });
    await graph.invoke(ask("Book it"), { callbacks });
    const only = await run();
    expect(outline(only).said).toEqual([STEPS[0], "result c1: Error: No seat", STEPS[2]]);
    expect(only).toMatchObject({ agentModel: "test", usage: { inputTokens: 200 } });
  });

  it("from a node that calls another captured framework, and copies its answer", async () => {
    const { callbacks, run, spotcheck } = capturing();
    const graph = oneNode(() => {
      const input = {
        messages: "Book it",
        system: "Be brief.",
        tools: { book: { description: "Books" } },
      };
      const response = [
        { role: "assistant", tool_calls: [{ id: "c1", name: "book", args: { city: "Oslo" } }] },
        { role: "tool", tool_call_id: "c1", status: "error", content: "No seat" },
        { role: "assistant", content: "Sorry." },
      ];
      spotcheck.capture.begin({ agentName: "other" }, () => input).end({ response });
      return { messages: new AIMessage("Sorry.") };
    });
    await graph.invoke(ask("Book it"), { callbacks });
    const only = await run();
    expect(outline(only)).toMatchObject({
      sent: ["system: Be brief.", "user: Book it"],
      said: STEPS,
    });
    expect(only.tools).toEqual([{ name: "book", description: "Books" }]);
  });

  it("but the caller's own calls, during it and after it, are their own runs", async () => {
    const { callbacks, runs, spotcheck } = capturing();
    const client = clientAt((await provider("Mine.")).url, spotcheck);
    const own = () => chat(client, [{ role: "user", content: "Hi" }]);
    const model = await scripted("It is raining.");
    const agent = createAgent({ model });
    for (const runnable of [
      model,
      model.pipe(({ text }) => text),
      agent.graph,
    ] as (typeof echo)[]) {
      const input = (runnable === (agent.graph as unknown) ? ask() : "Hi") as string;
      await Promise.all([runnable.invoke(input, { callbacks }), own()]);
      await own();
      let isFirst = true;
      for await (const _ of await runnable.stream(input, { callbacks })) {
        if (isFirst) await own();
        isFirst = false;
      }
      await own();
      const names = (await runs()).map(({ agentName }) => agentName).sort();
      expect(names).toEqual(["agent", "agent", "client", "client", "client", "client"]);
    }
  });

  it("but another tenant's calls inside a node are never part of it", async () => {
    const { callbacks, runs, spotcheck } = capturing();
    const client = clientAt((await provider("Theirs.")).url, spotcheck);
    const graph = oneNode(async () => {
      await spotcheck.scope({ tenantId: "other" }, () =>
        chat(client, [{ role: "user", content: "Hi" }]),
      );
      return { messages: new AIMessage("Ours.") };
    });
    await graph.invoke(ask(), { callbacks, metadata: { tenantId: "acme" } });
    const seen = (await runs()).map((run) => [run.tenantId, ...outline(run).said]);
    expect(seen.sort()).toEqual([
      ["acme", "assistant: Ours."],
      ["other", "assistant: Theirs."],
    ]);
  });

  it("though a node's work outlives the invocation", async () => {
    const { callbacks, said } = capturing();
    const model = await scripted("A title");
    const ended = Promise.withResolvers<void>();
    let title: Promise<unknown> | undefined;
    const graph = oneNode(() => {
      title = ended.promise.then(() => model.pipe(({ text }) => text).invoke("Write a title"));
      return { messages: new AIMessage("Rain.") };
    });
    await graph.invoke(ask(), { callbacks });
    ended.resolve();
    await title;
    expect(await said()).toEqual(["assistant: Rain."]);
  });

  it("when a judge uses LangChain with the same handler", async () => {
    const model = await scripted("Good");
    const asking = defineJudge({
      name: "asking",
      evaluate: async () => ({
        score: (await model.invoke("Is it good?", { callbacks })).text ? 100 : 0,
      }),
    });
    const { callbacks, run, runs, spotcheck } = capturing({ judges: [asking] });
    await echo.invoke("Hi", { callbacks });
    await run();
    expect(await runs()).toEqual([]);
    expect((await spotcheck.results({ judge: "asking" })).items).toMatchObject([{ score: 100 }]);
  });
});

describe("as a guest", () => {
  it("hands the run over before the invocation returns, behind however slow a handler", async () => {
    const waited: Promise<unknown>[] = [];
    const { callbacks, spotcheck } = capturing({
      worker: "manual",
      waitUntil: (work) => void waited.push(work),
    });
    const release = Promise.withResolvers<void>();
    onTestFinished(release.resolve);
    const slow = BaseCallbackHandler.fromMethods({ handleChainStart: () => release.promise });
    await (await booker()).invoke(ask(), { callbacks: [slow, ...callbacks] });
    expect(waited).not.toEqual([]);
    await Promise.all(waited);
    expect(await spotcheck.status()).toMatchObject({ pending: 1 });
  });

  it("reads nothing of a run that is not sampled", async () => {
    const input = vi.fn();
    const { callbacks, spotcheck } = capturing(
      { options: { sampleRate: 0 } },
      { input, output: input },
    );
    const watched = new Proxy({}, { ownKeys: input.mockReturnValue([]) });
    const { handleChainStart, handleChainEnd } = callbacks[0] ?? {};
    handleChainStart?.({ id: ["Chain"] } as never, watched, "run-1");
    handleChainEnd?.(watched, "run-1");
    await (await booker()).invoke(ask(), { callbacks });
    expect(input).not.toHaveBeenCalled();
    expect(await counted(spotcheck)).toMatchObject({ "not-sampled": 2 });
  });

  it("gives up a stream that its reader left, but not a tool that takes long", async () => {
    const { callbacks, run, runs } = capturing();
    const [model, started, release] = [
      await scripted(stalls),
      Promise.withResolvers<void>(),
      Promise.withResolvers<void>(),
    ];
    const graph = oneNode(async () => {
      started.resolve();
      await release.promise;
      return { messages: new AIMessage("At last.") };
    });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const slow = graph.invoke(ask(), { callbacks });
    await started.promise;
    const stream = await model.stream("Weather?", { callbacks });
    for (let chunks = 0; chunks < 3; chunks++) await stream.next();
    expect(await runs()).toEqual([]);
    await vi.advanceTimersByTimeAsync(ABANDONED_AFTER_MS);
    expect(outline(await run())).toMatchObject({
      status: "aborted",
      said: [expect.stringMatching(/^assistant: It i/)],
    });
    release.resolve();
    await slow;
    expect((await run()).status).toBe("completed");
  });

  it("gives up the oldest of too many invocations that never end", async () => {
    const { callbacks, runs } = capturing();
    const start = (id: string, parentId?: string) =>
      callbacks[0]?.handleChainStart?.({ id: ["Chain"] } as never, { input: id }, id, parentId);
    start("oldest");
    for (let span = 2; span < MAX_SPANS; span++) start(`span-${span}`, "oldest");
    start("second");
    expect(await runs()).toEqual([]);
    start("third");
    start("late", "oldest");
    for (const id of ["second", "third", "late"])
      callbacks[0]?.handleChainEnd?.({ output: "Done" }, id);
    expect((await runs()).map(({ id, status }) => `${id} ${status}`).sort()).toEqual([
      "oldest aborted",
      "second completed",
      "third completed",
    ]);
  });

  it("cleans what JSON cannot hold", async () => {
    const { callbacks, run } = capturing();
    const loop: Record<string, unknown> = { count: 1n };
    loop.self = loop;
    await RunnableLambda.from(() => ({ answer: loop })).invoke(
      { bytes: Buffer.alloc(3), n: 1 },
      { callbacks },
    );
    expect(outline(await run())).toMatchObject({
      sent: ['user: {"bytes":"[binary, 3 bytes]","n":1}'],
      said: ['assistant: {"count":"1","self":"[circular]"}'],
    });
  });

  it("refuses a run that it cannot read whole, and the caller notices nothing", async () => {
    const warn = vi.spyOn(console, "warn");
    const { callbacks, runs, errors, spotcheck } = capturing();
    const odd = new AIMessage({ content: [{ type: "tool_magic", spell: "book" }] });
    const agent = spotcheck.wrap(
      async () => {
        await oneNode(() => ({ messages: [odd, new AIMessage("Fine.")] })).invoke(ask(), {
          callbacks,
        });
        return "Fine.";
      },
      { agentName: "support" },
    );
    expect(await agent()).toBe("Fine.");
    const output = () => {
      throw new Error("A secret.");
    };
    expect(await echo.invoke("Hi", { callbacks: [captureLangChain(spotcheck, { output })] })).toBe(
      "Hi!",
    );
    expect(await runs()).toEqual([]);
    expect(errors.map(({ message }) => message)).toEqual([
      expect.stringContaining("a part of a kind that cannot be read"),
      expect.not.stringContaining("secret"),
    ]);
    expect(warn).not.toHaveBeenCalled();
  });

  it("never mixes two invocations that share a runId", async () => {
    const { callbacks, runs, errors } = capturing();
    const runId = randomUUID();
    await Promise.all(["a", "b"].map((text) => echo.pipe(echo).invoke(text, { callbacks, runId })));
    expect([await runs(), errors.map(String)]).toEqual([
      [],
      [expect.stringContaining("one runId")],
    ]);
  });
});
