import type { Run } from "@spotcheck/core";
import { z } from "zod";
import { oneOrMany } from "./inputs.js";

/** Core decides whether a run is valid, so that it is counted. This only describes the field. */
function described(type: string | undefined, description: string): z.ZodType {
  return z
    .unknown()
    .meta({ ...(type && { type }), description })
    .optional();
}

const FIELDS: Record<keyof Run, z.ZodType> = {
  id: described("string", "Unique within the tenant. It alone decides whether the run is sampled."),
  agentName: described("string", "The agent that made the run."),
  messages: described(
    undefined,
    "A string, or messages of OpenAI, Anthropic, Ollama or the AI SDK.",
  ),
  response: described(undefined, "The answer. Leave it out when messages is the whole transcript."),
  tenantId: described("string", 'Default: the caller\'s own tenant, or "default".'),
  status: described("string", '"completed" (the default), "failed" or "aborted".'),
  parentRunId: described("string", "Set on a run that is part of another, which is not sampled."),
  completedAt: described(undefined, "Milliseconds since the epoch, or ISO 8601. Default: now."),
  conversationId: described("string", "Shared by the runs of one conversation."),
  system: described(undefined, "The system prompt, where it is not among the messages."),
  tools: described(undefined, "The tool definitions, in any supported provider's shape."),
  context: described(undefined, "What was retrieved: a string, or an array of passages."),
  reference: described("string", "A known good answer."),
  usage: described("object", "The agent's token usage, in any supported provider's shape."),
  durationMs: described("number", "How long the run took."),
  metadata: described("object", "Your own fields, such as a release."),
  traceId: described("string", "The run's trace."),
  spanId: described("string", "The run's span."),
};

const squash = (key: string): string => key.replaceAll("_", "").toLowerCase();
const SPELLINGS = new Map([
  ...Object.keys(FIELDS).map((key) => [squash(key), key] as const),
  ["runid", "id"],
  ["tenant", "tenantId"],
  ["agent", "agentName"],
]);
const LIKE_A_RESPONSE = new Set(["output", "answer", "completion", "reply"]);

/** An ignored `tenant_id` would file a run under the wrong tenant, and `output` judge it as empty. */
export function misspelling(run: Run): string | undefined {
  for (const key of Object.keys(run)) {
    const isAnswer = typeof run.messages === "string" && LIKE_A_RESPONSE.has(squash(key));
    const meant = isAnswer ? "response" : SPELLINGS.get(squash(key));
    if (meant !== undefined && !Object.hasOwn(run, meant))
      return `${key.slice(0, 40)}: write it as ${meant}`;
  }
  return undefined;
}

const run = z
  .looseObject(FIELDS, "Send a run as an object, or a batch as an array.")
  .meta({ required: ["id", "agentName", "messages"] });

/** In a batch, what is not even an object is one invalid run, and the others go on. */
const batched = z.preprocess(
  (item) => (z.looseObject({}).safeParse(item).success ? item : {}),
  run,
);

export const runsInput = oneOrMany<unknown>(run, batched) as z.ZodType<Run | Run[]>;
