// How well a model's kinds of failure match the categories that AgentRx's annotators gave.
// Usage: TEST_DATA_DIR=<data folder> node bench/answers/kinds.ts <folder>. See folder-model.ts.
import { deepStrictEqual } from "node:assert";
import { createSpotcheck, type JudgeModel, memoryStore } from "../../packages/core/dist/index.js";
import { fill, JUDGE } from "../simulation/scored-store.ts";
import { dataFile, folderArgument, folderModel } from "./folder-model.ts";

const rows: { reason: string; category: string }[] = dataFile("agentrx/reasons.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

function sizesOf(groups: readonly string[]): number[] {
  const sizes = new Map<string, number>();
  for (const group of groups) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  return [...sizes.values()].sort((a, b) => b - a);
}

function adjustedRand(first: readonly string[], second: readonly string[]): number {
  const pairsIn = (groups: readonly string[]): number =>
    sizesOf(groups).reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);
  const [a, b] = [pairsIn(first), pairsIn(second)];
  const both = pairsIn(first.map((group, index) => `${group}\n${second[index]}`));
  const byChance = (a * b) / pairsIn(first.map(() => ""));
  return (both - byChance) / ((a + b) / 2 - byChance);
}

// A diagnosis lists only 20 runs of each kind, so the assignments are read as they pass.
const assigned: string[] = [];
const files = folderModel(folderArgument());
const model: JudgeModel = {
  ...files,
  async generate(...call) {
    const reply = await files.generate(...call);
    const done = assigned.length;
    for (const { reason, kind } of JSON.parse(reply.text).assignments ?? []) {
      assigned[done + reason - 1] = String(kind);
    }
    return reply;
  },
};

const store = memoryStore();
const now = Date.now();
await fill(
  store,
  rows.map(({ reason }, index) => ({ score: 0, reason, completedAt: now - 1 - index })),
);
const spotcheck = createSpotcheck({ store, options: { judgeTimeout: "1h" } });
const { kinds } = await spotcheck.diagnose({ judge: JUDGE, window: "1d", model });
await spotcheck.close();

const asked = [...new Set(rows.map(({ reason }) => reason.trim()))];
const found = rows.map(({ reason }) => assigned[asked.indexOf(reason.trim())] ?? "0");
deepStrictEqual(
  sizesOf(found),
  kinds.map(({ count }) => count).sort((a, b) => b - a),
);
for (const { name, count } of kinds) console.log(`${count}\t${name}`);
const categories = rows.map(({ category }) => category);
console.log(`Adjusted Rand index: ${adjustedRand(found, categories).toFixed(2)}`);
