// task-completion against tau-bench's reward on two trials of each task, and what aligning it on
// 40 of those runs does on the other 60. A task's trials are one conversation, so stay on one side.
// Usage: TEST_DATA_DIR=<data folder> node bench/answers/align.ts <folder>. See folder-model.ts.
import { createSpotcheck } from "../../packages/core/dist/index.js";
import { taskCompletion } from "../../packages/judges/dist/index.js";
import { dataFile, folderArgument, folderModel } from "./folder-model.ts";

const records: { task_id: number; trial: number; reward: number; traj: unknown }[] = JSON.parse(
  dataFile("tau-bench/gpt-4o-airline.json"),
);
const model = folderModel(folderArgument());
const spotcheck = createSpotcheck({
  judges: [taskCompletion({ model })],
  concurrency: 100,
  options: { enabled: true, sampleRate: 1, maxScoresPerHour: 1000, judgeTimeout: "2h" },
});
const chosen = records.filter(({ trial }) => trial < 2);
for (const { task_id, trial, traj } of chosen) {
  const ids = { id: `${task_id}-${trial}`, conversationId: String(task_id) };
  await spotcheck.observe({ ...ids, agentName: "airline", messages: traj });
}
await spotcheck.drain({ timeout: "2h" });
for (const { task_id, trial, reward } of chosen) {
  const runId = `${task_id}-${trial}`;
  await spotcheck.label({ tenantId: "default", runId, author: "reward", score: 100 * reward });
}
console.dir(await spotcheck.calibrate(), { depth: 4 });

const aligned = await spotcheck.align({
  judge: (more) => taskCompletion({ model, ...more }),
  learnFrom: 40,
  concurrency: 100,
});
console.dir(aligned, { depth: 4 });
await spotcheck.close();
