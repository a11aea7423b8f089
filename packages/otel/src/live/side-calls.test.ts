import { expect, it } from "vitest";
import { outline } from "../../../../tests/support/captured-runs.js";
import { agent, chat, says, tracing } from "../../test/tracing.js";
import { traceReader } from "../traces/index.js";

const QUESTION = "Will it rain in Oslo?";
const ANSWER = "Yes, it will rain in Oslo all day.";
const call = (system, user, reply, model = "small") => ({
  ...chat([says("system", system), says("user", user)], says("assistant", reply)),
  "gen_ai.response.model": model,
  "gen_ai.usage.input_tokens": 10,
  "gen_ai.usage.output_tokens": 1,
});
const main = call("Help.", QUESTION, ANSWER, "large");

async function traced(steps, own = {}) {
  const { span, runs, otlp } = tracing();
  await span({ ...agent("support"), ...own }, async () => {
    for (const step of steps) await span(step);
  });
  const reader = traceReader();
  return {
    live: (await runs())[0],
    exported: [...reader.add(await otlp()), ...reader.end()][0].run,
  };
}

it.each([
  ["a classifier", [call("Classify the request.", QUESTION, "weather"), main]],
  ["a title", [main, call("Write a title for this chat.", QUESTION, "Rain in Oslo.")]],
  ["a check", [main, call("Reply yes or no.", `Is this safe? ${ANSWER}`, "yes")]],
  ["a summary", [main, call("Summarise the conversation.", ANSWER, "The user asked about rain.")]],
])("leaves %s out of the run, and counts its tokens", async (_name, steps) => {
  const { live, exported } = await traced(steps);
  expect(outline(live)).toMatchObject({
    sent: ["system: Help.", `user: ${QUESTION}`],
    said: [`assistant: ${ANSWER}`],
  });
  const facts = { agentModel: "large", usage: { inputTokens: 20 } };
  expect(live).toMatchObject(facts);
  expect(exported).toMatchObject({ ...facts, response: [says("assistant", ANSWER)] });
});

it("keeps a later stage, unless the agent's span gives the earlier answer", async () => {
  const steps = [main, call("Put it in Norwegian.", ANSWER, "Ja, det blir regn hele dagen.")];
  const own = { "gen_ai.output.messages": JSON.stringify([says("assistant", ANSWER)]) };
  expect((await traced(steps)).live.inputs.modelResponse.text).toBe(
    "Ja, det blir regn hele dagen.",
  );
  expect((await traced(steps, own)).live.inputs.modelResponse.text).toBe(ANSWER);
});

it.each([
  ["the agent's span", "Gave up", "Gave up"],
  ["its last step", "", "503 Busy"],
])("takes a failed run's error from %s", async (_name, message, error) => {
  const { span, runs } = tracing();
  await span(agent("support"), async () => {
    const asked = { ...chat([says("user", QUESTION)]), "gen_ai.request.model": "large" };
    await span(asked, () => Promise.reject(new Error("503 Busy")));
    throw new Error(message);
  });
  expect(await runs()).toMatchObject([{ status: "failed", agentModel: "large", error }]);
});
