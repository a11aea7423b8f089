import { createSpotcheck, memoryStore } from "@spotcheck/core";
import { scriptedModel } from "@spotcheck/core/testing";
import { expect, it } from "vitest";
import { classify, goalReached, limit, panel, relevance, safety, together } from "../index.js";

const categories = { refund: "Asks for money back", other: "Anything else" };
const said = (label: string) => ({ justification: "So it reads.", label });

it("a classifier and a limited rubric join a shared call", async () => {
  const model = scriptedModel(JSON.stringify({ q1: said("other"), q2: said("safe"), q3: null }));
  const judges = together([
    classify({ name: "topic", model, categories }),
    safety({ model }),
    limit(relevance({ model }), { when: async ({ agentName }) => agentName === "sales" }),
  ]);
  const spotcheck = createSpotcheck({ judges, store: memoryStore() });
  const run = { id: "r", agentName: "support", messages: "Hi.", response: "Hello." };
  expect(await spotcheck.evaluate(run)).toMatchObject([
    { judge: "topic", score: null, category: "other", reason: "So it reads." },
    { score: 100, usage: { inputTokens: 50 } },
    { status: "skipped", costUsd: 0 },
  ]);
  expect(model.requests).toHaveLength(1);
  await spotcheck.close();
});

it("a classifier needs two described categories", () => {
  const model = scriptedModel("");
  for (const bad of [undefined, ["a", "b"], { a: "One" }, { a: "One", b: " " }]) {
    expect(() => classify({ model, categories: bad as never })).toThrow("categories");
  }
});

it("a scope survives limit and panel, and parts versions", () => {
  const model = scriptedModel("");
  const whole = [goalReached({ model }), safety({ model, scope: "conversation" })];
  expect(limit(whole[0], { agentNames: ["a"] }).scope).toBe("conversation");
  expect(panel({ judges: whole }).scope).toBe("conversation");
  expect(() => panel({ judges: [whole[0], safety({ model })] })).toThrow("same scope");
  expect(whole[1].version).not.toBe(safety({ model }).version);
});
