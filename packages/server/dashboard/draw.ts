import type { Label, RunKey } from "@spotcheck/core";
import type { RunDetail } from "../src/views/run-detail.js";
import { get } from "./api.js";
import { codeOf } from "./error-code.js";
import { claimLabels, isMine, removeLabel, saveLabel } from "./labelling.js";

/**
 * Someone's way through a random sample. Their steps are taken in order, however fast they come.
 * One that fails stops those behind it, which were meant for other runs than the one that shows.
 */
export class Draw {
  readonly sample: readonly RunKey[];
  /** The judge whose question the labels answer. With none, they count for all. */
  readonly judge: string | undefined;
  /** The places whose runs have a label. */
  readonly labelled = new Set<number>();
  place = 0;
  /** Undefined until it has loaded, and null if the run or its transcript is gone. */
  detail: RunDetail | null | undefined;
  /** A pass or a fail that the server does not have yet. */
  unsaved: boolean | undefined;
  error: Error | undefined;
  onChange = (): void => {};
  /** Where the steps that wait will lead. A comment that is typed meanwhile is for that run. */
  #aim = 0;
  readonly #comments = new Map<number, string>();
  #turn: Promise<void> = Promise.resolve();
  #failures = 0;

  constructor(sample: readonly RunKey[], judge: string | undefined) {
    this.sample = sample;
    this.judge = judge;
  }

  get label(): Label | undefined {
    return this.#own?.random ? this.#own : undefined;
  }

  /** It may have been given outside a draw. */
  get #own(): Label | undefined {
    return this.detail?.labels?.find((label) => isMine(label) && label.judge === this.judge);
  }

  get comment(): string {
    const saved = this.#aim === this.place ? this.#own?.comment : "";
    return this.#comments.get(this.#aim) ?? saved ?? "";
  }

  set comment(text: string) {
    this.#comments.set(this.#aim, text);
  }

  /** Saves what is unsaved, and loads the run again. */
  sync(): void {
    this.#step(async () => {
      await this.#save();
      await this.#load();
    });
  }

  give(pass: boolean): void {
    this.#step(async () => {
      if (!this.detail) return this.#load();
      this.unsaved = pass;
      this.onChange();
      await this.#save();
    });
  }

  saveComment(): void {
    this.#step(() => this.#save());
  }

  undo(): void {
    this.#step(async () => {
      const wasUnsaved = this.unsaved !== undefined;
      this.unsaved = undefined;
      if (this.label && !wasUnsaved) await removeLabel(this.label);
      await this.#load();
    });
  }

  move(by: 1 | -1): void {
    const place = Math.min(this.sample.length, Math.max(0, this.#aim + by));
    if (place === this.#aim) return;
    this.#aim = place;
    this.onChange();
    this.#step(async () => {
      await this.#save();
      this.place = place;
      this.detail = undefined;
      this.onChange();
      await this.#load();
    });
  }

  /** Follows a change of the labeller's name. */
  renamed(): void {
    this.#step(async () => {
      await claimLabels();
      await this.#load();
    });
  }

  async #load(): Promise<void> {
    const key = this.sample[this.place];
    if (!key) return;
    const detail = await get<RunDetail>("run", { ...key }).catch(nullIfGone);
    this.detail = detail?.run ? detail : null;
    if (this.label) this.labelled.add(this.place);
    else this.labelled.delete(this.place);
  }

  async #save(): Promise<void> {
    const { detail, label } = this;
    const comment = this.#comments.get(this.place);
    const hasNewComment = label && comment !== undefined && comment !== (label.comment ?? "");
    const pass = this.unsaved ?? (hasNewComment ? label.score > 0 : undefined);
    if (!detail || pass === undefined) return;
    await saveLabel(detail, { pass, comment, judge: this.judge, random: true }).catch(nullIfGone);
    await this.#load();
    this.unsaved = undefined;
  }

  #step(work: () => Promise<void>): void {
    const failures = this.#failures;
    this.#turn = this.#turn.then(async () => {
      if (failures !== this.#failures) return;
      this.error = undefined;
      await work().catch((error: Error) => {
        this.error = error;
        this.#failures++;
        this.#aim = this.place;
      });
      this.onChange();
    });
  }
}

function nullIfGone(error: unknown): null {
  if (codeOf(error) === "not-found") return null;
  throw error;
}
