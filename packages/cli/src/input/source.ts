import { createReadStream } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { codeOf, messageOf, UsageError } from "../usage-error.js";

/** A file or standard input, checked but not yet opened. */
export interface Source {
  readonly name: string;
  /** Undefined for a pipe. */
  readonly size: number | undefined;
  /** Bytes handed out so far. */
  readonly position: number;
  chunks(): AsyncIterable<Buffer>;
}

async function sizeOf(path: string): Promise<number | undefined> {
  try {
    await access(path, constants.R_OK);
    const stats = await stat(path);
    if (stats.isDirectory()) throw new Error("it is a folder. Name the files in it");
    return stats.isFile() ? stats.size : undefined;
  } catch (error) {
    const cause = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new UsageError(`Cannot read ${path}: ${cause}.`);
  }
}

/** `"-"` is standard input. */
export async function findSource(path: string): Promise<Source> {
  const source = {
    name: path === "-" ? "stdin" : path,
    size: path === "-" ? undefined : await sizeOf(path),
    position: 0,
    async *chunks(): AsyncGenerator<Buffer> {
      for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
        source.position += chunk.length;
        yield chunk;
      }
    },
  };
  return source;
}

/** From 0 to 1, or undefined if a size is not known. */
export function fractionRead(sources: readonly Source[]): number | undefined {
  const size = sources.reduce((sum, source) => sum + (source.size ?? Number.NaN), 0);
  const position = sources.reduce((sum, source) => sum + source.position, 0);
  return size > 0 ? Math.min(1, position / size) : undefined;
}
