import type { Json } from "../contracts/json.js";
import type { RunStatus, Usage } from "../contracts/run.js";
import { addUsage } from "../contracts/usage.js";
import { normaliseUsage } from "../intake/run/usage.js";
import { isChore, mainConversation } from "./main-conversation.js";
import { answerOf, ranTools, type Step, statusOf, threadsOf } from "./threads.js";

/** What a wrapped function was given and gave back, copied. */
export interface Boundary {
  readonly input: Json | undefined;
  output?: Json | undefined;
}

/** What one agent did: the run's own, or a sub-agent. */
export interface Work {
  /** Absent for the run's own agent, and for a tool, which only holds the agents that it calls. */
  readonly agentName?: string;
  readonly toolCallId?: string;
  /** How many of the run's calls had ended when it began. */
  readonly startOrder?: number;
  readonly steps: Step[];
  readonly subAgents: Work[];
  boundary?: Boundary;
  /** How its function ended. Absent while that runs. */
  status?: RunStatus | undefined;
  error?: Json | undefined;
}

/** Itself and its sub-agents at any depth, without those that report to a model as its tools. */
function teamOf(work: Work): Work[] {
  return [work, ...work.subAgents.filter(({ agentName }) => agentName).flatMap(teamOf)];
}

/** An agent that calls no model itself, or only to route the request, passes on a sub-agent's answer. */
export function speakerOf(work: Work, returned?: string): Work {
  const team = teamOf(work).filter(({ steps }) => steps.length > 0);
  if (team.length < 2) return team[0] ?? work;
  const serves = ({ steps }: Work): boolean =>
    threadsOf(steps).some((thread) => ranTools(thread) || !isChore(thread));
  if (serves(work)) return work;
  const gave = ({ steps }: Work): boolean =>
    threadsOf(steps).some((thread) => answerOf(thread) === returned);
  return team.findLast(gave) ?? team.findLast(serves) ?? team.at(-1) ?? work;
}

/** Content is read only if the calls ended in different ways, or several agents made them. */
export function statusOfWork(work: Work): RunStatus {
  // A function that answered has dealt with whatever became of its last model call.
  const { status: own = "aborted", boundary } = work;
  if (own !== "completed" || boundary?.output) return own;
  const { steps, status: ended } = speakerOf(work);
  if (!ended) return "aborted";
  const [status = "completed", ...others] = new Set(steps.map((step) => statusOf({ step })));
  const last = others.length > 0 && mainConversation(threadsOf(steps)).main?.at(-1);
  return last ? statusOf(last) : status;
}

/** Side calls and sub-agents count too: the run paid for them. */
export function usageOf({ steps, subAgents }: Work): Usage | undefined {
  return steps
    .flatMap(({ received }) => normaliseUsage(received?.usage ?? received?.response) ?? [])
    .concat(subAgents.flatMap((each) => usageOf(each) ?? []))
    .reduce<Usage | undefined>(addUsage, undefined);
}
