import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";

// As text, so that a bundler has no second file to find.
const PROGRAM = `
  const { parentPort, workerData } = require("node:worker_threads");
  const Database = require(workerData.driver);
  parentPort.on("message", (sql) => {
    let db, failure;
    try {
      db = new Database(workerData.path, { fileMustExist: true });
      db.exec("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;" + sql);
    } catch ({ code, message }) {
      failure = { code, message };
    }
    db?.close();
    parentPort.postMessage(failure);
  });`;

/** Runs statements that wait on the disk in a thread of their own, one after another. */
export class SideThread {
  readonly #path: string;
  #worker: Worker | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(path: string) {
    this.#path = path;
  }

  run(sql: string): Promise<void> {
    return this.#inTurn(async () => {
      this.#worker ??= this.#start();
      const worker = this.#worker;
      worker.ref();
      worker.postMessage(sql);
      const [failure] = await once(worker, "message").finally(() => worker.unref());
      if (failure) throw Object.assign(new Error(failure.message), failure);
    });
  }

  stop(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#worker?.terminate();
      this.#worker = undefined;
    });
  }

  #start(): Worker {
    const driver = createRequire(import.meta.url).resolve("better-sqlite3");
    const workerData = { driver, path: this.#path };
    // The host's flags and preloads, such as a tracer's, are not meant for this thread.
    const worker = new Worker(PROGRAM, { eval: true, workerData, execArgv: [], env: {} });
    return worker.on("error", () => {
      this.#worker = undefined;
    });
  }

  #inTurn(task: () => Promise<void>): Promise<void> {
    const done = this.#last.then(task);
    this.#last = done.catch(() => {});
    return done;
  }
}
