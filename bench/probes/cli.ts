// Loaded before the spotcheck command, to note the most memory that it held.
import { readFileSync, writeFileSync } from "node:fs";

// Not `maxRSS`, which on Linux starts from that of the process which forked this one.
process.once("exit", () => {
  const [, kib = ""] = /^VmHWM:\s*(\d+)/m.exec(readFileSync("/proc/self/status", "utf8")) ?? [];
  writeFileSync("peak-kib", kib);
});
