import * as fc from "fast-check";
import { expect, it } from "vitest";
import { call, requestFor } from "../../../test/rubric-judging.js";
import { type Block, fit } from "./fit.js";

const maxPromptChars = 8000;
const step = (id: string, result: string) => [
  { role: "assistant", tool_calls: [call(id, "search", { page: id })] },
  { role: "tool", tool_call_id: id, content: result },
];
const request = "Find my order. ".repeat(60);
const answer = "It ships today. ".repeat(60);

async function fitted(run: { messages: unknown; response: unknown; system?: string }) {
  const result = await requestFor(run, { maxPromptChars });
  expect(result.system.length + result.prompt.length + 100).toBeLessThanOrEqual(maxPromptChars);
  return result;
}

it("clips the longest tool result first, keeps both its ends, and records how much", async () => {
  const system = "A rule. ".repeat(150);
  const short = "s".repeat(700);
  const { prompt, verdict } = await fitted({
    system,
    messages: request,
    response: [
      ...step("1", `START${"~".repeat(50_000)}END`),
      ...step("2", short),
      { role: "assistant", content: answer },
    ],
  });
  for (const whole of [system, request, answer, short]) expect(prompt).toContain(whole);
  const chars = 50_000 - (prompt.match(/~/g)?.length ?? 0);
  expect(prompt).toMatch(new RegExp(`START~+<clipped chars="${chars}"/>~+END`));
  expect(verdict).toMatchObject({ details: { clipped: { chars, omittedItems: 0 } } });
});

it("leaves out the oldest steps of a very long run, and keeps the request and answer", async () => {
  const steps = Array.from({ length: 5000 }, (_, index) => step(`p${index}`, "found")).flat();
  const { prompt } = await fitted({
    system: "A rule. ".repeat(100),
    messages: request,
    response: [...steps, { role: "assistant", content: answer }],
  });
  for (const kept of [request, answer, "A rule. ".repeat(100), "p4999"]) {
    expect(prompt).toContain(kept);
  }
  expect(prompt.match(/<omitted items="\d+"\/>/g)).toHaveLength(1);
  expect(prompt).not.toContain('"p0"');
});

it("leaves room for the agent's work beside a huge request", async () => {
  const { prompt } = await fitted({
    messages: `Summarise: ${"<p>".repeat(300_000)} in French.`,
    response: [...step("1", "found"), { role: "assistant", content: answer }],
  });
  for (const kept of ["Summarise", "in French.", "found", answer]) expect(prompt).toContain(kept);
});

it("never clips inside a surrogate pair", () => {
  for (let maxChars = 300; maxChars < 312; maxChars++) {
    const { text } = fit(
      [{ open: "", text: "😀".repeat(999), close: "", weight: "bulk" }],
      maxChars,
    );
    expect(text).toMatch(/^(?:😀)+<clipped chars="\d+"\/>(?:😀)+$/u);
  }
});

it("fits any blocks, accounts for every character, and cuts nothing that fits", async () => {
  const block = (...weights: Block["weight"][]) =>
    fc.record({
      open: fc.constantFrom("[", "[".repeat(40)),
      text: fc.oneof(fc.nat(300), fc.nat(9000)).map((length) => "~".repeat(length)),
      close: fc.constant("]"),
      weight: fc.constantFrom(...weights),
    });
  const blockLists = fc
    .tuple(
      fc.array(block("core"), { maxLength: 7 }),
      fc.array(block("bulk", "history", "briefing"), { maxLength: 60, size: "max" }),
    )
    .map((lists) => lists.flat())
    .chain((all) => fc.shuffledSubarray(all, { minLength: all.length }));
  await fc.assert(
    fc.property(blockLists, fc.integer({ min: 1100, max: 40_000 }), (blocks, maxChars) => {
      const whole = blocks.map(({ open, text, close }) => open + text + close).join("");
      const { text, clipped } = fit(blocks, maxChars);
      const count = (source: string) => source.replace(/[^~]+/g, "").length;
      expect(text.length).toBeLessThanOrEqual(maxChars);
      expect(count(text) + (clipped?.chars ?? 0)).toBe(count(whole));
      expect(text === whole).toBe(whole.length <= maxChars);
    }),
    { seed: 7, numRuns: 500 },
  );
});
