import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { jsonRecords } from "./json-records.js";

async function read(text: string | Buffer, chunkSize = 7, maxBytes?: number) {
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunkSize)
    chunks.push(bytes.subarray(at, at + chunkSize));
  const found = [];
  for await (const record of jsonRecords(chunks, maxBytes)) {
    found.push("value" in record ? record.value : `${record.line}: ${record.problem}`);
  }
  return found;
}

const exactNumbers = (_key: string, value: unknown) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? 1 : value;
const object = fc
  .dictionary(fc.string(), fc.jsonValue({ stringUnit: "binary", maxDepth: 3 }), { maxKeys: 4 })
  .map((value) => JSON.parse(JSON.stringify(value, exactNumbers)));
const objects = fc.array(object, { minLength: 1, maxLength: 6 });
const lines = (values: unknown[]) => values.map((value) => JSON.stringify(value));
const seeded = { seed: 7, numRuns: 150 };

describe.each<[string, (values: unknown[]) => string]>([
  ["JSON Lines", (values) => `${lines(values).join("\n")}\n`],
  ["a BOM, CRLF and blank lines", (values) => `\uFEFF${lines(values).join("\r\n \r\n\uFEFF")}`],
  ["CR alone", (values) => lines(values).join("\r")],
  ["a one-line array", (values) => JSON.stringify(values)],
  ["a pretty array", (values) => JSON.stringify(values, null, 2)],
  ["an array with no indent", (values) => JSON.stringify(values, null, 1).replace(/^ +/gm, "")],
  ["pretty objects", (values) => values.map((v) => JSON.stringify(v, null, "\t")).join("\n")],
])("%s", (_name, write) => {
  test("gives back what was written, wherever the chunks are cut", () =>
    fc.assert(
      fc.asyncProperty(objects, fc.integer({ min: 1, max: 40 }), async (values, chunkSize) => {
        expect(await read(write(values), chunkSize)).toEqual(values);
      }),
      seeded,
    ));
});

test("a line that is cut off anywhere costs only itself", () =>
  fc.assert(
    fc.asyncProperty(objects, fc.nat(), fc.nat(), async (values, which, where) => {
      const index = which % values.length;
      const text = lines(values).map((line, at) =>
        at === index ? line.slice(0, 1 + (where % (line.length - 1))) : line,
      );
      const problem = expect.stringMatching(`^${index + 1}: not valid JSON`);
      expect(await read(text.join("\n"))).toEqual(values.with(index, problem));
    }),
    seeded,
  ));

test("losing any one character of a pretty record spares its neighbours", async () => {
  const [before, after] = [{ id: "a" }, { id: "c", list: [{ x: 1 }] }];
  const text = JSON.stringify([before, { id: "b", list: [{ x: "y" }, { x: 2 }] }, after], null, 2);
  for (let at = text.indexOf("},") + 2; at < text.lastIndexOf("\n  {"); at++) {
    const found = await read(text.slice(0, at) + text.slice(at + 1));
    expect([found[0], found.at(-1)], `character ${at}`).toEqual([before, after]);
    expect(found.length, `character ${at}`).toBeLessThanOrEqual(4);
  }
});

test.each([
  ['{"a":NaN}', "JSON has no NaN or None. Write null"],
  ["// private words", "JSON has no comments"],
  ["```json", "it is a Markdown code fence. Remove the line"],
  ['{"a":"private words', "it is cut off, or a quote is missing"],
  ['{"a":private words}', 'unexpected "p"'],
  ['{"a":1,}', "a comma is not followed by a key in double quotes"],
])("%s is reported by its cause, without its text", async (line, cause) => {
  expect(await read(`${line}\n{"b":2}`)).toEqual([`1: not valid JSON: ${cause}`, { b: 2 }]);
});

test("a bad item of a one-line array spares the others", async () => {
  expect(await read('[{"a":NaN},null,{"b":2}]')).toEqual([expect.any(String), null, { b: 2 }]);
});

test("a comment above an array costs no record, and a fault inside a record has its line", async () => {
  expect(await read('// note\n[\n {"a":1},\n {\n  "b": 2\n  "c": 3\n }\n]')).toEqual([
    "1: not valid JSON: JSON has no comments",
    { a: 1 },
    expect.stringMatching(/^4: not valid JSON near line 5: expected ','/),
  ]);
});

test("what cannot be recovered is named", async () => {
  expect(await read('[{"a":"x},{"b":2}]')).toEqual([expect.stringMatching(/rest of the line/)]);
  expect(await read("id,text\n1,a\n2,b\n")).toEqual([expect.stringMatching(/up to line 3$/)]);
  expect(await read('[{"a":1},\n')).toEqual([{ a: 1 }, expect.stringMatching(/no closing ]/)]);
});

test("bytes that are not UTF-8 are refused, not replaced", async () => {
  const latin1 = Buffer.from('{"a":"é"}\n{"b":2}', "latin1");
  expect(await read(latin1)).toEqual([expect.stringMatching(/^1: not UTF-8/), { b: 2 }]);
  const utf16 = Buffer.from('\uFEFF{"a":1}\n', "utf16le");
  expect(await read(utf16)).toEqual([expect.stringMatching(/^1: not UTF-8/)]);
});

test("a record past the size limit is refused, and the next is read", async () => {
  const big = JSON.stringify({ text: "x".repeat(2 ** 20) });
  const expected = ["1: the record is larger than the limit of 1 MiB", { b: 2 }];
  expect(await read(`${big}\n{"b":2}`, 65_536, 2 ** 20)).toEqual(expected);
  expect(await read(`[${big},{"b":2}]`, 65_536, 2 ** 20)).toEqual(expected);
});

test("a file in which every line is left open gives one problem for each", async () => {
  expect(await read('{"a":[\n'.repeat(20_000), 65_536)).toHaveLength(20_000);
});
