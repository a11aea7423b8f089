import type { RecordedRun } from "@spotcheck/core";
import type Driver from "better-sqlite3";
import { refuseNewer } from "./open-file.js";
import type { Task } from "./side-thread.js";

/** An open file, with each statement prepared once. */
export class Session {
  /** Grows with each write, until its reader resets it. */
  changedRows = 0;
  /** The runs that the open transaction has added, by row. */
  readonly addedRuns = new Map<number | bigint, RecordedRun>();
  readonly #db: Driver.Database;
  readonly #statements = new Map<string, Driver.Statement>();

  constructor(db: Driver.Database) {
    this.#db = db;
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  run(sql: string, ...values: unknown[]): Driver.RunResult {
    const outcome = this.#prepared(sql).run(...values);
    this.changedRows += outcome.changes;
    return outcome;
  }

  pragma(name: "user_version" | "page_count"): number {
    return this.#prepared(`PRAGMA ${name}`).pluck().get() as number;
  }

  /** Runs `work` under the write lock, and keeps all of its changes or none. */
  transaction<Answer>(work: (session: Session) => Answer): Answer {
    this.run("BEGIN IMMEDIATE");
    try {
      // A newer process may have upgraded the file since it was opened.
      refuseNewer(this.#db.name, this.pragma("user_version"));
      const answer = work(this);
      this.run("COMMIT");
      return answer;
    } finally {
      this.addedRuns.clear();
      if (this.#db.inTransaction) this.run("ROLLBACK");
    }
  }

  /** Does what a side thread would. */
  perform<Row>(task: Task): Row[] {
    if ("query" in task) return this.all(task.query, task.values);
    const { script, format } = task;
    if (format === undefined) this.#db.exec(script);
    else this.transaction(() => this.pragma("user_version") === format && this.#db.exec(script));
    return [];
  }

  close(): void {
    this.#db.close();
  }

  #prepared(sql: string): Driver.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#db.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
