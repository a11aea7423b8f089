import type { Redactor } from "../../contracts/config.js";
import { type Json, type JsonObject, withoutUndefined } from "../../contracts/json.js";
import type { Message, Part } from "../../contracts/messages.js";
import type { RecordedRun, RecordedSubAgent } from "../../contracts/run.js";

/** Phone and card numbers reach tools as JSON numbers too. Shorter numbers identify nobody. */
const LONG_NUMBER = 1e6;

function redactJson(value: Json, redact: Redactor, under?: string): Json {
  if (typeof value === "string") return redact(value, under);
  if (typeof value === "number" && Number.isInteger(value) && Math.abs(value) >= LONG_NUMBER) {
    const redacted = redact(String(value), under);
    return redacted === String(value) ? value : redacted;
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => redactJson(item, redact, under));

  const entries = new Map<string, Json>();
  for (const [key, item] of Object.entries(value)) {
    let name = redact(key);
    // Two e-mail addresses used as keys become the same placeholder; keep both values.
    for (let suffix = entries.size; entries.has(name); suffix++) name = `${redact(key)}#${suffix}`;
    entries.set(name, redactJson(item, redact, key));
  }
  return Object.fromEntries(entries);
}

function redactPart(part: Part, redact: Redactor): Part {
  switch (part.type) {
    case "text":
    case "reasoning":
      return { ...part, content: redact(part.content) };
    case "tool_call":
      return { ...part, arguments: redactJson(part.arguments, redact) };
    case "tool_call_response":
      return { ...part, response: redactJson(part.response, redact) };
    case "media":
      return part.source === undefined ? part : { ...part, source: redact(part.source) };
    case "other":
      return { ...part, data: redactJson(part.data, redact) };
  }
}

export function checkedRedactor(redactor: Redactor): Redactor {
  return (text, key) => {
    const redacted: unknown = redactor(text, key);
    if (typeof redacted === "string") return redacted;
    // An async redactor's rejection must not go unhandled in the host.
    if (redacted instanceof Promise) redacted.catch(() => {});
    throw new TypeError("redact must return a string");
  };
}

/** Redacts all content. Ids, names and roles stay, since runs and tool calls are found by them. */
export function redactRun(run: RecordedRun, redactor: Redactor): RecordedRun {
  const redact = checkedRedactor(redactor);
  const messages = (list: readonly Message[]): Message[] =>
    list.map((one) => ({ ...one, parts: one.parts.map((part) => redactPart(part, redact)) }));
  const { inputs, followUp, context, reference, metadata } = run;

  /** What a run and a sub-agent both have. */
  const shared = ({ tools, error, subAgents }: RecordedRun | RecordedSubAgent): object => ({
    tools: tools?.map((tool) =>
      withoutUndefined({
        ...tool,
        description: tool.description && redact(tool.description),
        parameters: tool.parameters && redactJson(tool.parameters, redact),
      }),
    ),
    error: error && redact(error),
    subAgents: subAgents?.map((each) =>
      withoutUndefined({
        ...each,
        ...shared(each),
        messages: messages(each.messages),
        response: messages(each.response),
      }),
    ),
  });

  return withoutUndefined({
    ...run,
    ...shared(run),
    inputs: {
      messages: messages(inputs.messages),
      modelResponse: {
        messages: messages(inputs.modelResponse.messages),
        text: redact(inputs.modelResponse.text),
      },
    },
    followUp: messages(followUp),
    context: context?.map((passage) => redact(passage)),
    reference: reference && redact(reference),
    metadata: metadata && (redactJson(metadata, redact) as JsonObject),
  });
}
