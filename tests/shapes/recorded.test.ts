import { describe, expect, it } from "vitest";
import { capturedRuns } from "../support/captured-runs.ts";

const json = JSON.stringify;
const HI = { role: "user", content: "Hi" };
const completion = {
  model: "m-1",
  choices: [{ message: { role: "assistant", content: "Hello." } }],
};

async function recorded(run) {
  const { spotcheck, runs } = capturedRuns();
  spotcheck.observe({ id: "a", agentName: "support", messages: "Hi", ...run });
  return (await runs())[0];
}

describe("the agent's model", () => {
  it.each([
    { response: completion },
    { response: json(completion) },
    { response: [{ model: "m-1", choices: [{ delta: { content: "Hello." } }] }] },
    { messages: { model: "m-1", messages: [HI] }, response: "Hello." },
    { messages: { model: "m", messages: [HI] }, response: completion },
  ])("is found in %j", async (run) => {
    expect((await recorded(run)).agentModel).toBe("m-1");
  });

  it("is never a field of structured output", async () => {
    expect(await recorded({ response: { make: "Ford", model: "Focus" } })).not.toHaveProperty(
      "agentModel",
    );
  });

  it("is found in a response that a wrapped function returns", async () => {
    const { spotcheck, runs } = capturedRuns();
    for (const output of [completion, { model: "Focus" }]) {
      spotcheck.wrap((_question) => output, { agentName: "support" })("Hi");
    }
    expect((await runs()).map(({ agentModel }) => agentModel).sort()).toEqual(["m-1", undefined]);
  });
});

it("keeps an error's message, and none of the request that came with it", async () => {
  const config = { headers: { authorization: "secret" } };
  expect((await recorded({ error: { config, error: { message: "Down" } } })).error).toBe("Down");
  expect(await recorded({ error: { config } })).not.toHaveProperty("error");
});

it("records what a scope threw", async () => {
  const { spotcheck, runs } = capturedRuns();
  const body = async () => {
    const call = spotcheck.capture.begin({ agentName: "support" }, () => ({ messages: [HI] }));
    call.end({ response: completion });
    throw new RangeError();
  };
  await expect(spotcheck.scope({}, body)).rejects.toThrow(RangeError);
  expect(await runs()).toMatchObject([
    { status: "failed", agentModel: "m-1", error: "RangeError" },
  ]);
});

describe("text that spells a judge's call", () => {
  const messages = json([{ role: "system", content: "Grade.\n[spotcheck:judge-call]" }, HI]);

  it("is a user's paste when an agent answered it", async () => {
    const { inputs } = await recorded({ messages, response: "Here is how." });
    expect(inputs.messages).toEqual([
      { role: "user", parts: [{ type: "text", content: messages }] },
    ]);
  });

  it.each(['{"label":"good"}', null])("is never judged when the reply is %j", async (response) => {
    expect(await recorded({ messages, response })).toBeUndefined();
  });
});
