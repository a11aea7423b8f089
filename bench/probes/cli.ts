// Loaded before the spotcheck command, to note the most memory that it held.
import { writeFileSync } from "node:fs";

process.once("exit", () => writeFileSync("peak-kib", String(process.resourceUsage().maxRSS)));
