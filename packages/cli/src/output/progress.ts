import { count, counted } from "./format.js";
import { note, setStatusLine } from "./print.js";

export interface Progress {
  /** From 0 to 1. Undefined when the size of the input is not known. */
  readonly fraction: number | undefined;
  readonly text: string;
}

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const LOG_EVERY_MS = 30_000;

export function progressLine({ fraction, text }: Progress, columns: number): string {
  if (fraction === undefined) return text.slice(0, columns - 1);
  const filled = Math.floor(fraction * BAR_WIDTH);
  const bar = "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
  return `${bar} ${String(Math.floor(fraction * 100)).padStart(3)}%  ${text}`.slice(0, columns - 1);
}

/** Shows progress during `work`: a bar on a terminal, and a line now and then in a log. */
export async function withProgress<Value>(
  progress: () => Progress,
  work: () => Promise<Value>,
): Promise<Value> {
  const { stderr, env } = process;
  const timer =
    stderr.isTTY && env.TERM !== "dumb"
      ? setInterval(() => setStatusLine(progressLine(progress(), stderr.columns || 80)), REDRAW_MS)
      : setInterval(() => note(progress().text), LOG_EVERY_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    setStatusLine("");
  }
}

/** For work that counts its own steps. */
export function withCounter<Value>(
  noun: string,
  work: (onProgress: (progress: { done: number; total: number }) => void) => Promise<Value>,
): Promise<Value> {
  let latest: Progress = { fraction: undefined, text: "Starting" };
  return withProgress(
    () => latest,
    () =>
      work(({ done, total }) => {
        latest = { fraction: done / total, text: `${count(done)} of ${counted(total, noun)}` };
      }),
  );
}
