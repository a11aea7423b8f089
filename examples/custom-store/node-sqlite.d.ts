// The repository checks types against Node 20, which lacks this module. You need no such file.
declare module "node:sqlite" {
  export type SQLInputValue = string | number | null;
  export class DatabaseSync {
    constructor(path: string, options: { timeout: number });
    readonly isTransaction: boolean;
    exec(sql: string): void;
    prepare(sql: string): { all(...values: SQLInputValue[]): object[] };
    close(): void;
  }
}
