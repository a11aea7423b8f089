import * as fc from "fast-check";
import { expect, test } from "vitest";
import { dollars } from "./format.js";
import { progressLine } from "./progress.js";
import { safeJson, safeLine, safeText } from "./safe-text.js";
import { type Column, table } from "./table.js";

test("control and direction characters are shown, not obeyed", () => {
  expect(safeLine("a\x1b[2J\u009b\u202eb\r\nc")).toBe("a\\u001b[2J\\u009b\\u202eb c");
  expect(safeText("a\r\n\tb\rc")).toBe("a\n\tb\\u000dc");
  expect(safeLine("çalışma 👩‍🔬 שלום")).toBe("çalışma 👩‍🔬 שלום");
});

test("safe JSON parses to the same value", async () => {
  expect(safeJson("\u009b\u202e")).toBe('"\\u009b\\u202e"');
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      expect(JSON.parse(safeJson({ text }, 2))).toEqual({ text });
    }),
    { seed: 7 },
  );
});

test("a table aligns wide characters, drops an empty column and clips prose to the terminal", () => {
  const columns: Column<string[]>[] = [
    { title: "Run", cell: (row) => row[0] },
    { title: "Unused", cell: () => undefined },
    { title: "Score", cell: (row) => row[1], align: "right" },
    { title: "Reason", cell: (row) => row[2], clip: true },
  ];
  const rows = [
    ["日本語", "5", "one\ntwo three four five six"],
    ["a", "100"],
  ];
  expect(table(rows, columns, 32).split("\n")).toEqual([
    "Run     Score  Reason",
    "日本語      5  one two three fo…",
    "a         100  -",
  ]);
});

test("the progress bar never wraps", () => {
  const progress = { fraction: 0.5, text: "100 read" };
  expect(progressLine(progress, 80)).toBe(`${"█".repeat(12)}${"░".repeat(12)}  50%  100 read`);
  expect(progressLine(progress, 20)).toHaveLength(19);
});

test("a small cost is not rounded to nothing, and an unknown one is not 0", () => {
  expect([0.000123, 0.5, 1234.5, 0, null].map(dollars)).toEqual([
    "$0.000123",
    "$0.50",
    "$1,234.50",
    "$0.00",
    "unknown",
  ]);
});
