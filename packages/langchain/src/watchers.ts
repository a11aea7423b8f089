import {
  type CallInput,
  type CallOutput,
  type Json,
  SpotcheckError,
  type ToolResultPart,
  toEvaluationInputs,
} from "@spotcheck/core";
import { addUsage, normaliseUsage } from "@spotcheck/core/adapter";
import { type AgentWork, resultsIn } from "./agent-work.js";
import type { Asked } from "./ledger.js";
import { endingOf, isControlFlow, messageOf } from "./outcome.js";
import type { Start } from "./start.js";
import {
  asMessages,
  fieldsIn,
  isCommand,
  isRecord,
  listOf,
  messagesIn,
  read,
  replyIn,
  roleOf,
  unwrap,
  upToRequest,
  writesIn,
} from "./values.js";

/** Writes what one of LangChain's runs does into the work of the agent that it is part of. */
export interface Watcher {
  child(start: Start, isNode: boolean): Watcher;
  /** A call of a captured client. Gives the function that takes its end. */
  clientCall(input: CallInput): (output: CallOutput) => void;
  end(output: unknown): void;
  fail(error: unknown): void;
  act(): void;
  given?(input: unknown): void;
  write?(text: string): void;
  pause?(): void;
}

/** The node that writes a reviewer's refusal as the tool's error. */
const REVIEW_NODE = /^HumanInTheLoopMiddleware\b/;

const firstText = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === "string" && value !== "");

function countUsage({ ledger }: AgentWork, reported: unknown): void {
  const usage = normaliseUsage(reported as Json);
  if (usage) ledger.usage = addUsage(ledger.usage, usage);
}

/** A run that adds nothing itself. The others build on it. */
function chainWatcher(work: AgentWork): Watcher {
  return {
    child(start, isNode) {
      if (start.kind === "model") return modelWatcher(work, start);
      // An AgentExecutor passes its own error messages through a tool.
      if (work.startsEveryTool && start.name === "ExceptionTool") return chainWatcher(work);
      if (start.kind === "tool") return toolWatcher(work, start);
      if (start.kind === "graph") return agentWatcher(work.delegate(start));
      if (start.kind === "retriever") return retrieverWatcher(work);
      return isNode ? nodeWatcher(work, start) : chainWatcher(work);
    },
    clientCall(input) {
      const sent = { ...input, messages: listOf(input.messages) };
      return (output) => addClientCall(work, output.input ?? sent, output);
    },
    act() {
      work.startsEveryTool = true;
    },
    end() {},
    fail() {},
  };
}

function addClientCall(work: AgentWork, sent: CallInput, output: CallOutput): void {
  const { status = "completed", response = null, continues, agentModel: model } = output;
  if (status === "aborted" && continues) {
    throw new SpotcheckError("invalid-run", "A client's call inside LangChain could not be read.");
  }
  const { messages, modelResponse } = toEvaluationInputs({ ...sent, response });
  work.takeResults(messages);
  work.subAgents.push(...(output.subAgents ?? []));
  countUsage(work, output.usage ?? response);
  if (status !== "completed" && resultsIn(modelResponse.messages).length === 0) return;
  // The AI SDK has its tools by name.
  const tools = isRecord(sent.tools)
    ? Object.entries(sent.tools).map(([name, tool]) => ({ ...fieldsIn(tool), name }))
    : sent.tools;
  work.add(modelResponse.messages, { messages: upToRequest(messages), tools, model });
}

function modelWatcher(work: AgentWork, { input, metadata, settings }: Start): Watcher {
  const prompt = listOf(input);
  const asked: Asked = {
    messages: upToRequest(prompt),
    tools: settings?.invocation_params?.tools ?? settings?.options?.tools,
    model: firstText(metadata?.ls_model_name),
  };
  work.takeResults(prompt);
  work.unfinished.set(asked, "");
  return {
    ...chainWatcher(work),
    write: (text) => void work.unfinished.set(asked, work.unfinished.get(asked) + text),
    end(result) {
      const reply = replyIn(result);
      const { usage_metadata, response_metadata } = fieldsIn(reply);
      const { model_name, model } = fieldsIn(response_metadata);
      asked.model = firstText(model_name, model, asked.model);
      countUsage(work, usage_metadata ?? fieldsIn(fieldsIn(result).llmOutput).tokenUsage);
      work.unfinished.delete(asked);
      work.ledger.note(reply, work.add(read(reply), asked));
    },
  };
}

function toolWatcher(work: AgentWork, start: Start): Watcher {
  const use = work.startTool(start);
  const { id, name } = use.call;
  const inner = work.delegate({ ...start, name, input: use.call.arguments });
  const result = (response: unknown): ToolResultPart => ({
    type: "tool_call_response",
    id,
    name,
    response: (response ?? "") as Json,
  });
  return {
    ...chainWatcher(inner),
    end(output) {
      const written = isCommand(output) ? writesIn(output).flatMap(([, each]) => each) : [output];
      const messages = written.filter((each) => roleOf(each) === "tool");
      const message =
        messages.findLast((each) => fieldsIn(each).tool_call_id === id) ?? messages.at(-1);
      const [own] = message ? resultsIn(read(message)) : [];
      use.result = own ? { ...own, id } : result(isCommand(output) ? "" : output);
      if (message) work.ledger.note(message, use.step);
      inner.ending = { status: "completed" };
    },
    fail(error) {
      inner.ending = endingOf(error);
      if (!isControlFlow(error)) use.result = { ...result(messageOf(error)), isError: true };
    },
  };
}

function retrieverWatcher(work: AgentWork): Watcher {
  return {
    ...chainWatcher(work),
    end(documents) {
      for (const each of listOf(documents)) work.ledger.passages.add(fieldsIn(each).pageContent);
    },
  };
}

function nodeWatcher(work: AgentWork, { name = "", input }: Start): Watcher {
  // This node only hands the input to the state.
  if (name === "__start__") return chainWatcher(work);
  const before = { ...fieldsIn(input) };
  work.see(unwrap(input, "input"));

  function end(output: unknown): void {
    const writes = writesIn(output);
    const keys = new Set(writes.map(([key]) => key));
    // A subgraph, or a node that spreads its state, also returns what it left alone.
    const isWhole = Object.keys(before).every((key) => keys.has(key));
    for (const [key, value] of writes) {
      work.takeMessages(asMessages(value) ?? [], REVIEW_NODE.test(name));
      if (value === undefined || (isWhole && value === before[key])) continue;
      work.written.delete(key);
      work.written.add(key);
    }
  }
  return {
    ...chainWatcher(work),
    end,
    fail(error) {
      const { command, interrupts } = isControlFlow(error) ? fieldsIn(error) : fieldsIn(null);
      if (command) end(command);
      if (interrupts) work.ask(interrupts);
    },
  };
}

/** A graph, or the invocation's own chain. */
function agentWatcher(work: AgentWork): Watcher {
  const given = (input: unknown): void => {
    const value = unwrap(input, "input");
    // The caller's objects may change while the agent works.
    work.input = asMessages(value) ?? (isRecord(value) ? { ...value } : value);
    if (isRecord(work.input) && Array.isArray(work.input.messages)) {
      work.input.messages = [...work.input.messages];
    }
    if (!work.hasState) work.see(work.input);
  };
  given(work.start.input);
  return {
    ...chainWatcher(work),
    given,
    child(start, isNode) {
      const watcher = chainWatcher(work).child(start, isNode);
      if (!work.start.passesOn) return watcher;
      work.speaker = start.kind === "graph" ? (work.subAgents.at(-1) as AgentWork) : undefined;
      return {
        ...watcher,
        // When it is streamed, such a chain may report no output of its own.
        end(output) {
          watcher.end(output);
          work.output = start.kind === "model" ? replyIn(output) : unwrap(output, "output");
        },
      };
    },
    end(output) {
      work.output = work.hasState ? output : (unwrap(output, "output") ?? work.output);
      work.ending = { status: "completed" };
      if (work.hasState) work.see(output);
      else work.takeMessages(messagesIn(work.output) ?? [], false);
      const { __interrupt__: interrupts } = fieldsIn(output);
      if (interrupts) work.ask(interrupts);
      work.questions ??= work.speaker?.questions;
    },
    fail(error) {
      work.ending = endingOf(error);
    },
    pause() {
      work.ending = { status: "completed" };
      work.ask([]);
    },
  };
}

export function rootWatcher(work: AgentWork): Watcher {
  if (work.start.kind !== "model") return agentWatcher(work);
  const model = modelWatcher(work, work.start);
  work.input = listOf(work.input);
  return {
    ...model,
    end(result) {
      model.end(result);
      work.output = replyIn(result);
    },
  };
}
