import { type RecordedRun, textOf, toolCalls, turnOf } from "@spotcheck/core";
import { safeJson, safeLine } from "../output/safe-text.js";
import { heading, quoted } from "./judged-run.js";

const MAX_DETAIL_LENGTH = 200;

/** How a record was understood. */
export interface RunReading {
  readonly format: string;
  readonly shapes: readonly string[];
  readonly request: string;
  readonly toolCalls: readonly {
    readonly name: string;
    readonly arguments: unknown;
    readonly result?: unknown;
    readonly error?: string | undefined;
    readonly subAgent?: string | undefined;
  }[];
  readonly answer: string;
}

export function runReading(
  run: RecordedRun,
  format: string,
  shapes: readonly string[],
): RunReading {
  const asked = turnOf(run).background.findLast(({ role }) => role === "user");
  return {
    format,
    shapes,
    request: asked ? textOf(asked) : "",
    toolCalls: toolCalls(run).map(({ call, result, error, subAgent }) => ({
      name: call.name,
      arguments: call.arguments,
      result: result?.response,
      error,
      subAgent: subAgent?.agentName,
    })),
    answer: run.inputs.modelResponse.text,
  };
}

function clipped(value: unknown): string {
  const text = typeof value === "string" ? value : safeJson(value ?? null);
  return text.length > MAX_DETAIL_LENGTH ? `${text.slice(0, MAX_DETAIL_LENGTH)}…` : text;
}

function callLine({
  name,
  arguments: given,
  result,
  error,
  subAgent,
}: RunReading["toolCalls"][number]): string {
  const answered = result === undefined ? "has no result" : `gave ${clipped(result)}`;
  const caller = subAgent === undefined ? "" : `${clipped(subAgent)}: `;
  return safeLine(
    `${caller}${name}(${clipped(given)}) ${error ? `failed: ${clipped(error)}` : answered}`,
  );
}

export function readingView({ format, shapes, request, toolCalls, answer }: RunReading): string {
  const section = (title: string, text: string): string =>
    text ? quoted(title, text) : `${title}: none`;
  return [
    heading(`Read as ${format}`),
    `Shape: ${shapes.join(", ")}`,
    section("Request", request),
    section("Tool calls", toolCalls.map(callLine).join("\n")),
    section("Answer", answer),
  ].join("\n");
}
