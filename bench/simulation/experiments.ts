// Measures how often an experiment, or aligning a judge, claims what is not there.
// Build first. Usage: node bench/simulation/experiments.ts [--quick]. Exits 1 if a target is missed.
import { parseArgs } from "node:util";
import { type Alignment, createSpotcheck, type Judge } from "../../packages/core/dist/index.js";
import { scriptedModel } from "../../packages/core/dist/testing/index.js";
import { passOrFail, type Random, repeat, seeded } from "./random.ts";
import { printTable, target } from "./report.ts";

const { values } = parseArgs({ options: { quick: { type: "boolean" } } });
const TRIALS = values.quick ? 40 : 1000;

const byAnswer: Judge = {
  name: "quality",
  evaluate: ({ modelResponse }) => ({ score: Number(modelResponse.text) }),
};

async function row(name: string, claims: (random: Random) => Promise<boolean>): Promise<string[]> {
  let count = 0;
  for (let trial = 0; trial < TRIALS; trial++)
    count += Number(await claims(seeded(`${name} ${trial}`)));
  return [
    name,
    `${((100 * count) / TRIALS).toFixed(1)}%`,
    target("At most 5%", count <= 0.05 * TRIALS),
  ];
}

/** 40 cases, each with a level of its own, and one agent on both sides. */
function againstItself(
  repeats: number,
  answer: (random: Random, level: number) => number,
): (random: Random) => Promise<boolean> {
  return async (random) => {
    const cases = repeat(40, () => ({ messages: String(100 * random()) }));
    const agent = ({ input }: { input: string }): string => String(answer(random, Number(input)));
    const { rows } = await createSpotcheck({ judges: [byAnswer] }).experiment({
      cases,
      baseline: agent,
      candidate: agent,
      repeats,
      concurrency: 1,
    });
    return rows[0]?.verdict !== "inconclusive";
  };
}

/** 80 labels that have nothing to do with their runs. The additions make the judge pass this share. */
function shuffledLabels(passPercent: number): (random: Random) => Promise<boolean> {
  return async (random) => {
    const model = scriptedModel('{"guidance":"Decide otherwise.","examples":[]}');
    const judge = ({ guidance }: Alignment): Judge => ({
      name: "quality",
      evaluate: () => ({ score: passOrFail(random, guidance ? passPercent : 50) }),
    });
    const spotcheck = createSpotcheck({
      judges: [byAnswer],
      worker: false,
      options: { enabled: true, sampleRate: 1 },
    });
    const runs = repeat(80, (index) => ({
      id: String(index),
      agentName: "agent",
      messages: "Hi",
      response: "0",
    }));
    await Promise.all(runs.map(spotcheck.submit));
    await spotcheck.label(runs.map(({ id }) => ({ runId: id, score: passOrFail(random, 70) })));
    const { trial } = await spotcheck.align({ judge, model, concurrency: 1 });
    await spotcheck.close();
    return trial?.gain.verdict === "better";
  };
}

const graded = (random: Random, level: number): number => Math.round(level * random() ** 0.3);
printTable(
  ["Case", "Conclusive", "Target"],
  [
    await row("An agent against itself, pass or fail", againstItself(1, passOrFail)),
    await row("The same with 3 repeats", againstItself(3, passOrFail)),
    await row("The same with graded scores", againstItself(1, graded)),
    await row("Aligning on shuffled labels changes verdicts at random", shuffledLabels(50)),
    await row("Aligning on shuffled labels makes the judge lenient", shuffledLabels(95)),
  ],
);
