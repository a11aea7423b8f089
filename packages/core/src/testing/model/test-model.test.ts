import { describe, expect, it } from "vitest";
import { httpModel } from "../../adapter/index.js";
import type { JudgeModel, ModelReply } from "../../contracts/judge/model.js";
import { ModelError } from "../../contracts/judge/model-error.js";
import type { ModelUnderTest } from "./provider-stub.js";
import { testModel } from "./test-model.js";

const sound: ModelUnderTest = {
  reply: (reply) => reply,
  create: ({ url, apiKey, maxOutputTokens }) =>
    httpModel({
      provider: "plain",
      modelId: "test",
      maxOutputTokens,
      async send(request, signal) {
        const body = JSON.stringify({ ...request, maxOutputTokens });
        const response = await fetch(url, { method: "POST", body, signal });
        const { status, headers } = response;
        if (!response.ok) throw { status, headers, message: await response.text() };
        return (await response.json()) as ModelReply;
      },
      read: (reply) => reply,
      secrets: () => [apiKey],
    }),
};

describe("a model made with httpModel", () => testModel(it, sound));

const FAULTS: [string, RegExp, (generate: JudgeModel["generate"]) => JudgeModel["generate"]][] = [
  ["retries", /HTTP 503/, (generate) => (q, o) => generate(q, o).catch(() => generate(q, o))],
  [
    "guesses usage",
    /guess usage/,
    (generate) => async (q, o) => ({
      usage: { inputTokens: 0, outputTokens: 0 },
      ...(await generate(q, o)),
    }),
  ],
  [
    "ignores its signal",
    /once the signal has aborted/,
    (generate) => (q) => generate(q, { signal: new AbortController().signal }),
  ],
  [
    "keeps the request as an error's cause",
    /HTTP 400 error that echoes/,
    (generate) => (q, o) =>
      generate(q, o).catch((error: ModelError) => {
        throw Object.assign(new ModelError(error.code, "Failed."), { cause: q });
      }),
  ],
];

it.each(FAULTS)("fails a model that %s", async (_fault, caseName, spoil) => {
  const cases = new Map<string, () => Promise<void>>();
  testModel((name, run) => cases.set(name, run), {
    ...sound,
    create(setup) {
      const model = sound.create(setup);
      return { ...model, generate: spoil(model.generate) };
    },
  });
  const [, run] = [...cases].find(([name]) => caseName.test(name)) ?? [];
  await expect(run?.()).rejects.toMatchObject({ code: "ERR_ASSERTION" });
});
