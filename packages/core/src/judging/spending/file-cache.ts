import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { SpotcheckError } from "../../contracts/errors.js";
import { JudgeError } from "../../contracts/judge/judge-error.js";
import type { ModelReply } from "../../contracts/judge/model.js";
import type { ResponseCache } from "../../contracts/judge/response-cache.js";

export interface FileCacheOptions {
  /** Holds one small JSON file for each reply. Commit it, or keep it between CI runs. */
  directory: string;
  /** Fail with `cache-miss` instead of calling a model. Default: false. */
  replayOnly?: boolean | undefined;
}

function readEntry(text: string, path: string): ModelReply {
  try {
    const { v, reply } = JSON.parse(text);
    if (v === 1 && typeof reply.text === "string") return reply;
  } catch {
    // Reported below, without the parser's message, which quotes the file.
  }
  throw new JudgeError("cache-miss", `${path} is not a cached reply. Delete it and record again.`);
}

/** A response cache on disk, so that running the same suite again costs nothing. */
export function fileCache({ directory, replayOnly }: FileCacheOptions): ResponseCache {
  if (typeof directory !== "string" || directory === "") {
    throw new SpotcheckError(
      "invalid-config",
      'fileCache needs a directory, such as ".spotcheck-cache".',
    );
  }
  // Not imported, since few hosts have a cache and the others need not load it.
  const { mkdir, readFile, rename, writeFile } = process.getBuiltinModule("node:fs/promises");
  const pathOf = (key: string): string => join(directory, `${key}.json`);
  return {
    replayOnly,
    async get(key) {
      try {
        return readEntry(new TextDecoder().decode(await readFile(pathOf(key))), pathOf(key));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
        throw error;
      }
    },
    async set(key, reply) {
      await mkdir(directory, { recursive: true });
      // Renamed into place, so that a reader never sees half a file.
      const draft = `${pathOf(key)}.${randomUUID()}`;
      await writeFile(draft, `${JSON.stringify({ v: 1, reply }, null, 2)}\n`);
      await rename(draft, pathOf(key));
    },
  };
}
