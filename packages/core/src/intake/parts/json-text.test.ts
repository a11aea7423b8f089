import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "./json-text.js";
import { pythonIn } from "./python-text.js";

it("keeps the digits of an integer that a number cannot hold, and changes nothing else", async () => {
  const holds = fc.property(fc.bigInt(), fc.jsonValue({ maxDepth: 2 }), (integer, value) => {
    const quoted = `\\"${integer}`;
    const text = `[${JSON.stringify(quoted)}, ${integer}, ${JSON.stringify({ value }, (_, each) => (Number.isInteger(each) ? 1 : each))}, 0.12345678901234567]`;
    const [, , others, fraction] = JSON.parse(text);
    const kept = Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
    expect(parseJson(text)).toEqual([quoted, kept, others, fraction]);
  });
  await fc.assert(holds, { seed: 8 });
});

it("refuses what JSON.parse refuses", () => {
  expect(() => parseJson("{12345678901234567890: 1}")).toThrow(SyntaxError);
});

it("reads what Python and NumPy print", () => {
  const printed = `[{'a': "it's None", 'b': nan, 'c': array(['\\x07\\U0001f600'],\n dtype=object)}\n {'d': True}]`;
  expect(pythonIn(printed)).toEqual([{ a: "it's None", b: null, c: ["\x07😀"] }, { d: true }]);
  expect(pythonIn("['a', 'b']")).toEqual(["a", "b"]);
});
