import type { JudgeModel, ModelError, ModelRequest } from "@spotcheck/core";

export const QUESTION: ModelRequest = {
  system: "Grade it.",
  prompt: "Hello?",
  schema: {
    type: "object",
    properties: { label: { type: "string", enum: ["good", "bad"] } },
    required: ["label"],
    additionalProperties: false,
  },
};

export function ask(model: JudgeModel, request: Partial<ModelRequest> = {}) {
  return model.generate({ ...QUESTION, ...request }, { signal: new AbortController().signal });
}

/** The error of a call that must fail. */
export function askFails(model: JudgeModel, request: Partial<ModelRequest> = {}) {
  return ask(model, request).then(
    () => Promise.reject(new Error("The call succeeded.")),
    (error: ModelError) => error,
  );
}

/** How a call ended, in a word or two that can be counted. */
export function outcomeOf(model: JudgeModel): Promise<string> {
  return ask(model).then(
    ({ finish, text, usage }) => `${finish}${text ? "" : ", no text"}${usage ? "" : ", no usage"}`,
    (error: ModelError) => (error.name === "ModelError" ? error.code : Promise.reject(error)),
  );
}

export function tally(words: readonly string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const word of words) counts[word] = (counts[word] ?? 0) + 1;
  return counts;
}
