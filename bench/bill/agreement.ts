// Whether a model gives the same labels to five rubrics apart and together, on 50 conversations.
//
//   TEST_DATA_DIR=<data folder> ./scripts/pnpm exec node bench/bill/agreement.ts write <folder>
//   TEST_DATA_DIR=<data folder> ./scripts/pnpm exec node bench/bill/agreement.ts score <folder>
//
// `write` puts one file for each call in prompts/apart and prompts/together. Put each reply, as the
// model wrote it, under its prompt's name in replies/apart or replies/together. A second answer to
// the prompts in apart, from a model that has not seen the first, goes in replies/again.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { conversationsIn, load, RUBRICS } from "./judge-all.ts";

const [command, folder] = process.argv.slice(2);
const dataDir = process.env.TEST_DATA_DIR;
if (!dataDir) throw new Error("Set TEST_DATA_DIR to the folder that holds tau-bench.");
if (!folder || (command !== "write" && command !== "score")) {
  throw new Error("Give write or score, and a folder.");
}

const sdk = await load(fileURLToPath(new URL("../..", import.meta.url)));
const runs = conversationsIn(dataDir)
  .filter(({ task_id }, index, all) => all.findIndex((one) => one.task_id === task_id) === index)
  .map(({ traj }, index) => ({
    id: String(index + 1).padStart(2, "0"),
    agentName: "airline",
    messages: traj,
  }));

function instanceFor(way: string, replyFile: (rubric: string) => string) {
  const judges = RUBRICS.map((rubric) => {
    const generate = async () => ({
      text: existsSync(replyFile(rubric)) ? readFileSync(replyFile(rubric), "utf8") : "",
      finish: "complete",
    });
    const model = { provider: "files", modelId: "replies", maxOutputTokens: 4096, generate };
    return sdk[rubric]({ name: rubric, model });
  });
  return sdk.createSpotcheck({
    judges: way === "together" ? sdk.together(judges) : judges,
    maxAttempts: 1,
  });
}

const fileOf = (way: string, id: string, rubric: string): string =>
  way === "together" ? `${id}.txt` : `${id}-${rubric}.txt`;

async function write(way: string, root: string): Promise<void> {
  mkdirSync(join(root, "prompts", way), { recursive: true });
  const spotcheck = instanceFor(way, () => "");
  for (const run of runs) {
    for (const { judge, calls } of await spotcheck.estimate(run)) {
      if (calls.length === 0) continue;
      const { system, prompt, schema } = calls[0].request;
      writeFileSync(
        join(root, "prompts", way, fileOf(way, run.id, judge)),
        `=== SYSTEM ===\n${system}\n\n=== REPLY SCHEMA ===\n${JSON.stringify(schema)}\n\n=== USER ===\n${prompt}`,
      );
    }
  }
  await spotcheck.close();
}

interface Verdict {
  rubric: string;
  label: string;
  score: number | null;
}

/** The valid answers, by run and rubric, as the product reads them. */
async function read(way: string, root: string): Promise<Map<string, Verdict>> {
  const verdicts = new Map<string, Verdict>();
  let asked = 0;
  for (const run of runs) {
    const spotcheck = instanceFor(way, (rubric) =>
      join(root, "replies", way, fileOf(way, run.id, rubric)),
    );
    for (const { judge, status, model, label, reason, score } of await spotcheck.evaluate(run)) {
      if (!model) continue;
      asked++;
      if (status === "failed") continue;
      const verdict = { rubric: judge, label: label ?? reason.split(":")[0], score };
      verdicts.set(`${run.id} ${judge}`, verdict);
    }
    await spotcheck.close();
  }
  console.log(`${way}: ${verdicts.size} valid answers to ${asked} questions`);
  return verdicts;
}

function compare(first: Map<string, Verdict>, second: Map<string, Verdict>, only?: string): string {
  const pairs = [...first].flatMap(([key, one]) => {
    const other = second.get(key);
    return other && one.rubric === (only ?? one.rubric) ? { one, other } : [];
  });
  const same = pairs.filter(({ one, other }) => one.label === other.label).length;
  const shifts = pairs.flatMap(({ one, other }) =>
    one.score === null || other.score === null ? [] : other.score - one.score,
  );
  if (shifts.length === 0) return "none | none";
  const shift = shifts.reduce((sum, each) => sum + each) / shifts.length;
  return `${same} of ${pairs.length} (${((100 * same) / pairs.length).toFixed(1)}%) | ${shift.toFixed(1)}`;
}

if (command === "write") {
  for (const way of ["apart", "together"]) await write(way, folder);
} else {
  const apart = await read("apart", folder);
  const others = [await read("together", folder), await read("again", folder)];
  console.log(
    "\n| Rubric | Same label together | Mean score's shift | Same label apart again | Mean score's shift |\n|---|---|---|---|---|",
  );
  for (const rubric of [...RUBRICS, undefined]) {
    const cells = others.map((other) => compare(apart, other, rubric));
    console.log(`| ${[rubric ?? "All", ...cells].join(" | ")} |`);
  }
}
