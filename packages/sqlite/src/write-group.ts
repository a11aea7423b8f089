import { setImmediate as endOfTurn } from "node:timers/promises";
import type { Session } from "./session.js";

type Work = (session: Session) => unknown;

/**
 * The writes asked for in two turns of the event loop. They share a transaction, since a commit
 * costs more than the statements before it. Core yields once before it admits or claims, so the
 * second turn catches what the last commit set off.
 */
export class WriteGroup {
  readonly #works: Work[] = [];
  /** Each write's answer. It rejects, with nothing written, if any of them failed. */
  readonly answers: Promise<unknown[]>;
  #open = true;

  constructor(commit: (work: (session: Session) => unknown[]) => Promise<unknown[]>) {
    this.answers = endOfTurn().then(async () => {
      await endOfTurn();
      this.#open = false;
      return commit((session) => this.#works.map((work) => work(session)));
    });
  }

  get open(): boolean {
    return this.#open;
  }

  get size(): number {
    return this.#works.length;
  }

  async join<Answer>(work: (session: Session) => Answer): Promise<Answer> {
    const index = this.#works.push(work) - 1;
    return (await this.answers)[index] as Answer;
  }
}
