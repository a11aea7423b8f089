import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { JudgeModel } from "../../packages/core/dist/index.js";

/**
 * A model that is answered by hand or by any program: it writes each request to `prompts/`, and
 * waits for a file of the same name in `replies/`. Replies that are there are used again.
 */
export function folderModel(folder: string): JudgeModel {
  for (const part of ["prompts", "replies"]) mkdirSync(join(folder, part), { recursive: true });
  return {
    provider: "files",
    modelId: "replies",
    maxOutputTokens: 4096,
    async generate({ system, prompt, schema }) {
      const text = `=== SYSTEM ===\n${system}\n\n=== REPLY SCHEMA ===\n${JSON.stringify(schema)}\n\n=== USER ===\n${prompt}`;
      const name = `${createHash("sha256").update(text).digest("hex").slice(0, 12)}.txt`;
      const reply = join(folder, "replies", name);
      writeFileSync(join(folder, "prompts", name), text);
      while (!existsSync(reply) || readFileSync(reply).length === 0) await sleep(1000);
      return { text: readFileSync(reply, "utf8"), finish: "complete" };
    },
  };
}

export function dataFile(path: string): string {
  const dataDir = process.env.TEST_DATA_DIR;
  if (!dataDir) throw new Error("Set TEST_DATA_DIR to the folder that holds the public data.");
  return readFileSync(join(dataDir, path), "utf8");
}

export function folderArgument(): string {
  const [folder] = process.argv.slice(2);
  if (!folder) throw new Error("Give a folder for the prompts and replies.");
  return folder;
}
