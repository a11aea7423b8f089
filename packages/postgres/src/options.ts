import { SpotcheckError } from "@spotcheck/core";

/** A `Pool` from the `pg` package. Only its outline is given, so that you need no `@types/pg`. */
export interface PostgresPool {
  readonly totalCount: number;
  connect(): Promise<unknown>;
}

export type PostgresStoreOptions = (
  | {
      /** A `postgres://` URL. The store opens up to 10 connections of its own. */
      connectionString: string;
      pool?: undefined;
    }
  | {
      /** Your own pool. The store never ends it. */
      pool: PostgresPool;
      connectionString?: undefined;
    }
) & {
  /** Holds the tables. Default: `"spotcheck"`. */
  schema?: string | undefined;
  /** False refuses a missing or older schema, instead of creating or upgrading it. Default: true. */
  migrate?: boolean | undefined;
};

export interface Settings {
  readonly source: string | PostgresPool;
  readonly schema: string;
  readonly migrate: boolean;
}

function refuse(problem: string): never {
  throw new SpotcheckError("invalid-config", `postgresStore: ${problem}`);
}

export function readOptions(options: PostgresStoreOptions): Settings {
  const { connectionString, pool, schema = "spotcheck", migrate = true } = options ?? {};
  const source = pool ?? connectionString;
  if (!source || (pool && connectionString)) refuse("give either a connectionString or a pool.");
  if (pool && typeof pool.totalCount !== "number") refuse("pool must be a pg.Pool, not a Client.");
  if (!pool && !/^(postgres(ql)?:\/\/|socket:|\/)/i.test(String(source).trim())) {
    refuse("connectionString must be a URL such as postgres://user:password@host/database.");
  }
  // It is written into SQL.
  if (!/^(?!pg_)[a-z_][a-z0-9_]{0,43}$/.test(schema)) {
    refuse(
      "schema must be 1 to 44 lower-case letters, digits and underscores, and not start with " +
        `a digit or "pg_", but is ${JSON.stringify(schema)}.`,
    );
  }
  return { source: typeof source === "string" ? source.trim() : source, schema, migrate };
}
