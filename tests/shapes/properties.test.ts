import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { read } from "./read.ts";
import { RENDERINGS } from "./renderings.ts";

const words = fc.stringMatching(/^[A-D][a-z "'{}é]{0,12}\.$/);
// Arguments may look like anything, a tool call or a message included.
const value = fc.oneof(words, fc.nat(), fc.constant({ name: "x", arguments: { role: "user" } }));
const call = fc.record({
  name: fc.constantFrom("find", "book", "send_mail"),
  args: fc.dictionary(fc.constantFrom("q", "name", "input", "type"), value, {
    noNullPrototype: true,
  }),
  text: words,
  failed: fc.boolean(),
});
const turns = (minLength) =>
  fc
    .record({
      request: words,
      steps: fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), { minLength, maxLength: 3 }),
      answer: words,
    })
    .map((turn) => ({
      ...turn,
      steps: turn.steps.map((calls, step) =>
        calls.map((each, index) => ({ ...each, id: `c${step}${index}` })),
      ),
    }));

const truthOf = ({ request, steps, answer }) => ({
  request,
  calls: steps
    .flat()
    .map(({ name, args, text, failed }) => [name, args, failed ? `failed: ${text}` : "ok"]),
  answer,
});

const outcomes = ({ calls }) => calls.map(([name, args, end]) => [name, args, end.split(":")[0]]);

describe.each(Object.entries(RENDERINGS))("%s", (_, render) => {
  it("gives the same reading, however the conversation is passed", async () => {
    const holds = fc.property(turns(0), turns(0), (earlier, turn) => {
      const [history, [request, ...steps]] = [render(earlier), render(turn)];
      const all = [...history, request, ...steps];
      const runs = [
        { messages: [request, ...steps] },
        { messages: JSON.stringify([request, ...steps]) },
        { messages: [...history, request], response: steps },
        { messages: JSON.stringify([...history, request]), response: JSON.stringify(steps) },
        { messages: all.slice(0, -1), response: all.at(-1) },
        { messages: all, response: turn.answer },
        { messages: all, response: steps },
        { messages: turn.request, response: { messages: all } },
      ];
      for (const run of runs) expect(read(run)).toEqual(truthOf(turn));
    });
    await fc.assert(holds, { seed: 11, numRuns: 20 });
  });

  it("never gives a run without its calls, whatever becomes of the keys that hold them", async () => {
    const key = fc.constantFrom("calls", "toolCalls", "actions", "fn", "data", "metadata", "x1");
    const change = fc.record({
      key,
      nests: fc.boolean(),
      nth: fc.option(fc.nat(3)),
      kind: fc.nat(),
    });
    const holds = fc.property(turns(1), change, fc.boolean(), (turn, how, withResults) => {
      const cut = { ...turn, steps: turn.steps.slice(0, 1) };
      const messages = withResults ? render(turn) : render(cut).slice(0, 2);
      const calls = outcomes(read({ messages }));
      const [request, ...steps] = changed(messages, how);
      for (const run of [
        { messages: [request, ...steps] },
        { messages: [request], response: steps },
      ]) {
        let got: ReturnType<typeof read>;
        try {
          got = read(run);
        } catch (error) {
          expect(error).toMatchObject({ code: "invalid-run" });
          continue;
        }
        expect(outcomes(got)).toEqual(calls);
      }
    });
    await fc.assert(holds, { seed: 12, numRuns: 100 });
  });
});

const CALL_KEY =
  /^(tool_calls|function|function_?call|toolUse|toolInvocation|arguments|args|input|name|toolName|tool_name|parts|value)$/i;
const PAYLOAD_KEY = /^(arguments|args|input|response)$/;

/** Renames or nests one of the keys that lead to a call: everywhere, or in its nth place. */
function changed(messages, { key: to, nests, nth, kind }) {
  const keys = new Set<string>();
  let target: string | undefined;
  let seen = 0;
  function walk(node) {
    if (Array.isArray(node)) return node.map(walk);
    if (typeof node !== "object" || node === null) return node;
    const entries = Object.entries(node).map(([key, field]) => {
      const inner = PAYLOAD_KEY.test(key) ? field : walk(field);
      if (CALL_KEY.test(key) && field) keys.add(key);
      if (key !== target || !field || to in node || (nth !== null && seen++ !== nth))
        return [key, inner];
      return [to, nests ? { [key]: inner } : inner];
    });
    return Object.fromEntries(entries);
  }
  walk(messages.slice(1));
  target = [...keys][kind % keys.size];
  return [messages[0], ...walk(messages.slice(1))];
}
