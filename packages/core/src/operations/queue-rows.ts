import type { JudgeVersion, Status } from "../contracts/status.js";
import type { QueueRow } from "../contracts/store/queue.js";

export function pendingIn(rows: readonly QueueRow[]): number {
  return rows.reduce((sum, row) => sum + row.due + row.leased + row.delayed + row.held, 0);
}

export function takes({ judge, version }: JudgeVersion, row: QueueRow): boolean {
  return judge === row.judge && version === (row.version ?? version);
}

/** The jobs that none of the workers takes, if there are any. */
export function orphansIn(
  rows: readonly QueueRow[],
  workers: readonly JudgeVersion[],
): Pick<Status, "orphaned"> {
  const orphaned = rows
    .filter((row) => !workers.some((worker) => takes(worker, row)))
    .map(({ judge, version, due, delayed, held }) => ({
      judge,
      ...(version !== undefined && { version }),
      jobs: due + delayed + held,
    }))
    .filter(({ jobs }) => jobs > 0);
  return orphaned.length > 0 ? { orphaned } : {};
}
