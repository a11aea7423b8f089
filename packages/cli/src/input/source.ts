import { createReadStream } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { codeOf, messageOf, UsageError } from "../usage-error.js";
import { peek } from "./peek.js";

/** A fault after which nothing more of a file can be read. */
export class BrokenFile extends UsageError {
  readonly place: string;
  readonly problem: string;

  constructor(place: string, problem: string) {
    super(`${place}: ${problem}.`);
    this.place = place;
    this.problem = problem;
  }
}

/** A file or standard input, checked but not yet opened. */
export interface Source {
  readonly name: string;
  /** Undefined for a pipe. */
  readonly size: number | undefined;
  /** How much of `size` has been read. */
  readonly position: number;
  /** The content, unzipped. */
  chunks(): AsyncIterable<Buffer>;
}

const GZIP = "1f8b";
const UNREADABLE: Readonly<Record<string, string>> = {
  "504b0304":
    "it is a zip archive. Unpack it, save a workbook as CSV, or convert an Inspect log with `inspect log convert --to json`",
  "50415231": "it is a Parquet file. Save it as JSON Lines",
  "28b52ffd": "it is compressed with Zstandard. Unpack it, or use gzip",
};

async function* unzipped(name: string, stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { head, chunks } = await peek(stream, ({ length }) => length >= 4);
  const magic = head.toString("hex", 0, 4);
  if (UNREADABLE[magic]) throw new BrokenFile(name, UNREADABLE[magic]);
  if (!magic.startsWith(GZIP)) return yield* chunks;
  try {
    yield* pipeline(chunks, createGunzip({ chunkSize: 2 ** 16 }), () => {});
  } catch (error) {
    if (!String(codeOf(error)).startsWith("Z_")) throw error;
    throw new BrokenFile(name, `the gzip data is cut off or damaged (${messageOf(error)})`);
  }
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
  async function* read(): AsyncGenerator<Buffer> {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      source.position += chunk.length;
      yield chunk;
    }
  }
  const source = {
    name: path === "-" ? "stdin" : path,
    size: path === "-" ? undefined : await sizeOf(path),
    position: 0,
    chunks: (): AsyncIterable<Buffer> => unzipped(source.name, read()),
  };
  return source;
}

/** Checks every file before any work starts. */
export async function findSources(paths: readonly string[]): Promise<Source[]> {
  if (paths.filter((path) => path === "-").length > 1) {
    throw new UsageError("Standard input (-) can be read only once.");
  }
  const sources: Source[] = [];
  for (const path of paths) sources.push(await findSource(path));
  return sources;
}

/** From 0 to 1, or undefined if a size is not known. */
export function fractionRead(sources: readonly Source[]): number | undefined {
  const size = sources.reduce((sum, source) => sum + (source.size ?? Number.NaN), 0);
  const position = sources.reduce((sum, source) => sum + source.position, 0);
  return size > 0 ? Math.min(1, position / size) : undefined;
}
