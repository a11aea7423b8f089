import { setTimeout as sleep } from "node:timers/promises";
import { SpotcheckError } from "@spotcheck/core";
import type Driver from "better-sqlite3";
import { loadDriver } from "./load-driver.js";
import { foreignFile, IN_MEMORY, openFile } from "./open-file.js";
import { Session } from "./session.js";

const LOCK_WAIT_MS = 5000;
const MAX_RETRY_DELAY_MS = 20;

const codeOf = (error: unknown): string => String((error as { code?: unknown }).code);
const isLocked = (error: unknown): boolean => /^SQLITE_(BUSY|PROTOCOL)/.test(codeOf(error));

function explain(error: unknown, path: string): SpotcheckError {
  if (error instanceof SpotcheckError) return error;
  if (codeOf(error) === "SQLITE_NOTADB") return foreignFile(path);
  const problem = isLocked(error)
    ? `another connection kept it locked for ${LOCK_WAIT_MS / 1000} seconds`
    : (error as Error).message;
  return new SpotcheckError("store-unavailable", `Cannot use the store ${path}: ${problem}.`, {
    cause: error,
  });
}

/** Opens the file on first use, and waits for its locks without blocking the event loop. */
export class Connection {
  readonly #path: string;
  #driver: typeof Driver | undefined;
  #session: Session | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** Runs `work`, and runs it again for as long as it meets a lock. */
  async use<Answer>(work: (session: Session) => Answer): Promise<Answer> {
    let deadline: number | undefined;
    for (let tries = 1; ; tries++) {
      try {
        this.#driver ??= await loadDriver();
        this.#session ??= new Session(openFile(this.#driver, this.#path));
        return work(this.#session);
      } catch (error) {
        deadline ??= performance.now() + LOCK_WAIT_MS;
        if (!isLocked(error) || performance.now() > deadline) throw explain(error, this.#path);
      }
      await sleep(Math.random() * Math.min(2 ** tries, MAX_RETRY_DELAY_MS));
    }
  }

  write<Answer>(work: (session: Session) => Answer): Promise<Answer> {
    return this.use((session) => session.transaction(work));
  }

  close(): void {
    // Closing a database in memory would lose it.
    if (this.#path === IN_MEMORY) return;
    this.#session?.close();
    this.#session = undefined;
  }
}
