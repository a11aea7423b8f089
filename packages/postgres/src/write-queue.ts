import { setImmediate as endOfTurn } from "node:timers/promises";

const MAX_GROUP = 100;

interface Waiting<Item, Answer> {
  readonly item: Item;
  resolve(answer: Answer | Promise<Answer>): void;
}

/** Items that come in one turn of the event loop, or during one write, share the next write. */
export class WriteQueue<Item, Answer> {
  readonly #write: (items: readonly Item[]) => Promise<Answer[]>;
  readonly #waiting: Waiting<Item, Answer>[] = [];
  #writing: Promise<void> | undefined;

  /** `write` answers for each item, and keeps all of them or none. */
  constructor(write: (items: readonly Item[]) => Promise<Answer[]>) {
    this.#write = write;
  }

  add(item: Item): Promise<Answer> {
    return new Promise((resolve) => {
      this.#waiting.push({ item, resolve });
      this.#writing ??= this.#writeAll();
    });
  }

  async alone(item: Item): Promise<Answer> {
    return (await this.#write([item]))[0] as Answer;
  }

  async emptied(): Promise<void> {
    await this.#writing;
  }

  async #writeAll(): Promise<void> {
    while (this.#waiting.length > 0) {
      await endOfTurn();
      const group = this.#waiting.splice(0, MAX_GROUP);
      const written = this.#write(group.map(({ item }) => item));
      const answers = group.map(({ item, resolve }, index) => {
        const answer = written.then(
          (all) => all[index] as Answer,
          // Again by itself, so that one item's failure is not another's.
          (error) => (group.length > 1 ? this.alone(item) : Promise.reject(error)),
        );
        resolve(answer);
        return answer;
      });
      await Promise.allSettled(answers);
    }
    this.#writing = undefined;
  }
}
