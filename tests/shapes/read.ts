import { textOf, toEvaluationInputs, toolCalls, turnOf } from "@spotcheck/core";

/** What judges are told of a run. A call is its name, its arguments and how it ended. */
export function read(run) {
  const inputs = toEvaluationInputs(run);
  const request = turnOf({ inputs }).background.findLast(({ role }) => role === "user");
  const pairs = toolCalls({ inputs, wholeConversation: !("response" in run) });
  return {
    request: request && textOf(request),
    calls: pairs.map(({ call, result, error }) => [
      call.name,
      call.arguments,
      error === undefined ? (result ? "ok" : "open") : `failed: ${error}`,
    ]),
    answer: inputs.modelResponse.text,
  };
}

export const viaJson = (value) => JSON.parse(JSON.stringify(value));
