export type { PostgresPool, PostgresStoreOptions } from "./options.js";
export { postgresStore } from "./postgres-store.js";
