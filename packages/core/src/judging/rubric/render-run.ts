import { SpotcheckError } from "../../contracts/errors.js";
import type { RecordedRun } from "../../contracts/run.js";
import { type Block, type Fitted, fit } from "./fit.js";
import { READING } from "./instructions.js";
import { stableCharsOf, transcriptBlocks } from "./transcript.js";

export const DEFAULT_MAX_PROMPT_CHARS = 60_000;
export const MIN_TRANSCRIPT_CHARS = 1500;

export interface RenderedRun extends Pick<Fitted, "clipped"> {
  /** The run, with its own text escaped. */
  readonly prompt: string;
  /** How much of `prompt` is the agent's tools and system prompt, which repeat across runs. */
  readonly stableChars: number;
}

export function render(blocks: readonly Block[], maxChars: number): RenderedRun {
  const { text: prompt, ...rest } = fit(blocks, maxChars);
  return { prompt, stableChars: stableCharsOf(prompt), ...rest };
}

/** A run as rubrics show it to a model. `guide` explains the tags, and belongs in `system`. */
export function renderRun(
  run: RecordedRun,
  options: {
    /** A longer run is clipped. Default: 60,000. */
    maxChars?: number | undefined;
    /** Also show the run's `reference`. Default: false. */
    withReference?: boolean | undefined;
  } = {},
): RenderedRun & { readonly guide: string } {
  const { maxChars = DEFAULT_MAX_PROMPT_CHARS, withReference = false } = options;
  if (!run?.inputs) {
    const message = "renderRun takes a judge's context.run, or what spotcheck.read(run) returns.";
    throw new SpotcheckError("invalid-argument", message);
  }
  if (!(maxChars >= MIN_TRANSCRIPT_CHARS)) {
    const message = `maxChars must be at least ${MIN_TRANSCRIPT_CHARS}, but is ${maxChars}.`;
    throw new SpotcheckError("invalid-argument", message);
  }
  return { ...render(transcriptBlocks(run, withReference), maxChars), guide: READING };
}
