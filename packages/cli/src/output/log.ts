import { Option } from "commander";
import { print } from "./print.js";
import { safeJson } from "./safe-text.js";

const LEVELS = ["info", "warn", "error"] as const;
export type LogLevel = (typeof LEVELS)[number];
export type Log = (level: LogLevel, event: string, fields?: object) => void;

export function logLevelFlag(): Option {
  return new Option("--log-level <level>", "the least that is logged")
    .choices(LEVELS)
    .default("info");
}

/** One JSON object a line, on stdout. */
export function createLog(least: LogLevel): Log {
  return (level, event, fields) => {
    if (LEVELS.indexOf(level) < LEVELS.indexOf(least)) return;
    print(safeJson({ time: new Date().toISOString(), level, event, ...fields }));
  };
}
