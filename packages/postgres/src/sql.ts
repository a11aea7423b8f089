import type { Pool, QueryConfig } from "pg";

const MAX_TRIES = 3;
const ROWS_AT_ONCE = 5000;
const LOCKS_PER_KIND = 256;
const SLOW_TIMEOUT_MS = 3_600_000;

// The timeout frees the locks of a process that froze, or lost its network, in a transaction.
const BEGIN = `
  BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '30s'`;

const ignore = (): void => {};

/** Runs statements on a pool, or within one transaction. */
export class Sql {
  readonly #target: Pick<Pool, "query">;
  readonly #schema: string;

  constructor(target: Pick<Pool, "query">, schema: string) {
    this.#target = target;
    this.#schema = schema;
  }

  /** `$own` in the text stands for our schema. */
  async rows<Row>(text: string, ...values: unknown[]): Promise<Row[]> {
    const { rows = [] } = await this.#target.query(this.#named(text), values);
    // The driver's finished queries last until a full collection. With their rows left in them,
    // each minor one in a long read would copy megabytes while the host waits.
    return rows.splice(0);
  }

  /** Runs statements that may rightly outlast the pool's and the server's timeouts. */
  async slow(text: string): Promise<void> {
    await this.rows("SET LOCAL statement_timeout = 0");
    const query = { text: this.#named(text), query_timeout: SLOW_TIMEOUT_MS };
    await this.#target.query(query as QueryConfig);
  }

  /** Deletes some of the rows that meet a condition. Returns true if there may be more. */
  async deleteSome(table: string, condition: string, ...values: unknown[]): Promise<boolean> {
    const text = `DELETE FROM $own.${table} WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM $own.${table} WHERE ${condition} LIMIT ${ROWS_AT_ONCE} FOR UPDATE SKIP LOCKED))`;
    return (await this.#target.query(this.#named(text), values)).rowCount === ROWS_AT_ONCE;
  }

  async now(): Promise<number> {
    const [row] = await this.rows<{ now: string }>("SELECT $own.now_ms() AS now");
    return Number(row?.now);
  }

  /**
   * Locks hashes until the transaction ends, whether or not they have a row yet. They share a few
   * locks, since the server has room for few, and take them in order, which rules out deadlock.
   */
  async lock(kind: string, hashes: readonly string[]): Promise<void> {
    if (hashes.length === 0) return;
    await this.rows(
      "SELECT pg_advisory_xact_lock(hashtext($1), lock) FROM unnest($2::int[]) AS lock",
      ...this.locksOf(kind, hashes),
    );
  }

  /** The name and the numbers of the locks that `lock` takes, for a statement that takes them itself. */
  locksOf(kind: string, hashes: readonly string[]): [string, number[]] {
    const locks = hashes.map((hash) => Number.parseInt(hash.slice(0, 4), 16) % LOCKS_PER_KIND);
    return [`${this.#schema}.${kind}`, [...new Set(locks)].sort((a, b) => a - b)];
  }

  #named(text: string): string {
    return text.replaceAll("$own", `"${this.#schema}"`);
  }
}

/** Runs `work`, and again if the server chose it as the loser of a deadlock. */
export async function pastDeadlocks<Answer>(work: () => Promise<Answer>): Promise<Answer> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if ((error as { code?: string }).code !== "40P01" || tries === MAX_TRIES) throw error;
    }
  }
}

export function transaction<Answer>(
  pool: Pool,
  schema: string,
  work: (sql: Sql) => Promise<Answer>,
): Promise<Answer> {
  return pastDeadlocks(async () => {
    const client = await pool.connect();
    // A lost connection also fails the statement, but an unheard event would end the process.
    client.on("error", ignore);
    try {
      await client.query(BEGIN);
      const answer = await work(new Sql(client, schema));
      await client.query("COMMIT");
      client.off("error", ignore).release();
      return answer;
    } catch (error) {
      // Dropping the connection rolls back, even when the server does not answer.
      client.release(true);
      throw error;
    }
  });
}
