import { Option } from "commander";

export interface ConfigFlags {
  /** False with `--no-config`. */
  readonly config?: string | false;
}

export interface StoreFlags extends ConfigFlags {
  readonly db?: string;
}

export interface JsonFlag {
  readonly json?: boolean;
}

export function configFlags(): Option[] {
  return [
    new Option("--config <file>", "configuration file (default: ./spotcheck.config.ts, if any)"),
    new Option("--no-config", "do not load ./spotcheck.config.ts"),
  ];
}

export function storeFlags(): Option[] {
  return [
    new Option("--db <path|url>", "SQLite file or PostgreSQL URL (default: spotcheck.db)"),
    ...configFlags(),
  ];
}

export function jsonFlag(): Option {
  return new Option("--json", "print JSON");
}

export function tenantFlag(): Option {
  return new Option("--tenant <id>", "the run's tenant (default: default)");
}
