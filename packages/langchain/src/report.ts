import { isDeepStrictEqual } from "node:util";
import type { CallInput, CallOutput, Message, SubAgent } from "@spotcheck/core";
import { jsonIn } from "@spotcheck/core/adapter";
import { AgentWork, resultsIn } from "./agent-work.js";
import { answerOf } from "./answer.js";
import type { Asked, Step } from "./ledger.js";
import type { CaptureLangChainOptions } from "./options.js";
import type { Ending } from "./outcome.js";
import { requestOf } from "./request.js";
import {
  asksForTools,
  asText,
  fieldsIn,
  listOf,
  read,
  roleOf,
  textIn,
  upToRequest,
} from "./values.js";

const say = (content: string): readonly Message[] => read({ role: "assistant", content });

const graphsIn = ({ subAgents }: AgentWork): AgentWork[] =>
  subAgents
    .filter((each) => each instanceof AgentWork)
    .filter(({ start }) => start.kind === "graph");

/** The step that said this: the agent's own, or that of a subgraph which answered for it. */
function stepSaying(work: AgentWork, text: string): Step | undefined {
  const data = jsonIn(text);
  const own = work.steps.findLast(({ said, uses }) => {
    const words = textIn(said);
    const isSame = words === text || (data && isDeepStrictEqual(jsonIn(words), data));
    return isSame && uses.length === 0 && said.length > 0;
  });
  return graphsIn(work).reduceRight((found, graph) => found ?? stepSaying(graph, text), own);
}

/** Makes the answer the agent's last step, and gives that step. */
function conclude(work: AgentWork, answer: unknown): Step | undefined {
  if (answer === undefined || answer === null) return undefined;
  const known = work.ledger.stepOf(answer);
  if (known && asksForTools(answer)) {
    known.counts = true;
    return known;
  }
  const said = roleOf(answer) === "assistant" ? read(answer) : say(asText(answer));
  const step = known ?? stepSaying(work, textIn(said));
  if (!step || step.uses.some(({ result }) => result)) return work.add(said);
  // A guard may have rewritten the model's message. What tools gave inside it stays.
  if (known && textIn(step.said) !== textIn(said)) {
    step.said = resultsIn(step.said).length > 0 ? [...step.said, ...said] : said;
  }
  step.work.steps.splice(step.work.steps.lastIndexOf(step), 1);
  step.work = work;
  step.counts = true;
  work.steps.push(step);
  return step;
}

/** What a waiting graph puts to the person. */
function questionOf(questions: Map<unknown, unknown>): string {
  const lines = [...questions.values()].map((value) =>
    typeof value === "string" && value ? value : `[Waiting for input] ${asText(value)}`,
  );
  return lines.join("\n") || "[Paused]";
}

/** Ends the agent's steps with its answer, or with how far it got. Gives the prompt behind that. */
function finish(work: AgentWork, { status }: Ending, answer: () => unknown): Asked | undefined {
  for (const each of work.subAgents) {
    if (!(each instanceof AgentWork)) continue;
    const isGraph = each.start.kind === "graph" && each.steps.length + each.subAgents.length > 0;
    each.asked = finish(each, endingFor(each), () => (isGraph ? answerOf(each) : undefined));
  }
  const models = work.steps.filter(({ asked }) => asked);
  const [unfinished, text] = [...work.unfinished].at(-1) ?? [];
  let last: Asked | undefined;
  if (status !== "completed") {
    last = unfinished;
    if (text) work.add(say(text));
  } else if (!work.questions) last = conclude(work, answer())?.asked;
  else if (work.isRoot) work.add(say(questionOf(work.questions)));
  return last ?? (models.length === 1 ? models[0] : models.findLast(({ counts }) => counts))?.asked;
}

const endingFor = ({ ending }: AgentWork): Ending => ending ?? { status: "aborted" };

function stepsOf({ steps }: AgentWork): Message[] {
  return steps
    .filter(({ counts }) => counts)
    .flatMap(({ said, uses }) => [
      ...said,
      ...uses.flatMap(({ result }): Message[] =>
        result ? [{ role: "tool", parts: [result] }] : [],
      ),
    ]);
}

function inputOf(work: AgentWork, messages: unknown, asked: Asked | undefined): CallInput {
  const isSystem = (message: unknown): boolean => roleOf(message) === "system";
  const lists = [asked, ...work.steps.map((step) => (step.counts ? step.asked : undefined))];
  // Each call has its own copy of what are mostly the same tools.
  const all = lists.flatMap((each) => listOf(each?.tools));
  const nameOf = (tool: unknown): unknown => fieldsIn(fieldsIn(tool).function ?? tool).name ?? tool;
  const tools = [...new Map(all.map((tool) => [nameOf(tool), tool])).values()];
  const system = listOf(messages).some(isSystem) ? undefined : asked?.messages.filter(isSystem);
  return {
    messages,
    system: system?.length ? system : undefined,
    tools: tools.length > 0 ? tools : undefined,
  };
}

/** A graph that did nothing is left out, and so is a tool that only passed its work to others. */
function subAgentsOf(parent: AgentWork, toolCallId?: string): SubAgent[] {
  return parent.subAgents.flatMap((work) => {
    if (!(work instanceof AgentWork)) return { toolCallId, ...work };
    const { start, asked } = work;
    const response = stepsOf(work);
    if (start.kind === "tool" && response.length === 0) return subAgentsOf(work, work.toolCallId);
    const subAgents = subAgentsOf(work);
    if (response.length + subAgents.length === 0 && work.ending?.status !== "failed") return [];
    const tool = parent.start.kind === "tool" ? parent.start.name : undefined;
    const node = start.metadata?.langgraph_node as string | undefined;
    return {
      agentName: start.name ?? tool ?? node ?? "agent",
      toolCallId: work.toolCallId ?? toolCallId,
      // A shared state holds the parent's steps after the request, which are not this agent's.
      ...inputOf(work, upToRequest(requestOf(work, asked)).slice(-1), asked),
      response,
      ...endingFor(work),
      subAgents,
    };
  });
}

function lastModel({ steps, subAgents, unfinished }: AgentWork): string | undefined {
  const own = steps.findLast(({ asked }) => asked)?.asked ?? [...unfinished.keys()].at(-1);
  const inner = subAgents.filter((each) => each instanceof AgentWork);
  return own?.model ?? inner.map(lastModel).findLast(Boolean);
}

/** The content of an invocation's run. */
export function reportOf(
  work: AgentWork,
  ending: Ending,
  { input, output }: CaptureLangChainOptions,
): CallOutput {
  const asked = finish(work, ending, () => (output ? output(work.output) : answerOf(work)));
  const isOwnInput = input && !work.isResumed;
  const messages = isOwnInput ? input(work.input) : requestOf(work, asked);
  const { passages, usage } = work.ledger;
  return {
    input: {
      ...inputOf(work, messages, asked),
      context: passages.size > 0 ? [...passages] : undefined,
    },
    response: stepsOf(work),
    subAgents: subAgentsOf(work),
    agentModel: asked?.model ?? lastModel(work),
    usage,
  };
}
