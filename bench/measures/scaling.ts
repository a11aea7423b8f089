import { withFolder, withPostgres } from "../harness/fixtures.ts";
import { probe } from "../harness/probe.ts";
import { atMost } from "../harness/report.ts";
import type { Timings } from "../probes/scaling.ts";

function report(database: string, timings: Timings): void {
  const cell = (value: number): string => value.toFixed(2).padStart(10);
  console.log(`${database}, ms`.padEnd(44), "   100,000", " 1,000,000", "     ratio");
  for (const [name, { small, large }] of Object.entries(timings)) {
    console.log(name.padEnd(44), ...[small, large, large / small].map(cell));
  }
  const ratios = Object.values(timings).map(({ small, large }) => large / small);
  atMost(`highest ratio on ${database}`, Math.max(...ratios), 2);
}

export async function scaling(): Promise<void> {
  report("SQLite", await withFolder((folder) => probe("scaling", { folder })));
  report("PostgreSQL", await withPostgres((url) => probe("scaling", { url })));
}
