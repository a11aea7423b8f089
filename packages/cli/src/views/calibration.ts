import type { Calibration } from "@spotcheck/core";
import type { JudgeAgreement } from "../input/calibration-files.js";
import { count, decimal, interval, score } from "../output/format.js";
import { table } from "../output/table.js";
import { figure, tenantColumn } from "./columns.js";

const NAME_COLUMNS = [
  { title: "Judge", cell: (row: { judge: string }) => row.judge },
  { title: "Version", cell: (row: { version?: string | undefined }) => row.version },
];

function percent(value: number | null): string {
  return value === null ? "-" : `${decimal(value, 1)}%`;
}

export function agreementTable(rows: readonly JudgeAgreement[]): string {
  return table(rows, [
    ...NAME_COLUMNS,
    figure("n", (row) => count(row.n)),
    figure("Agreement", (row) => percent(row.agreement && row.agreement * 100)),
    figure("Kappa", (row) => decimal(row.kappa)),
    figure("95% interval", (row) => interval(row.kappaInterval, 2)),
    figure("False passes", (row) => count(row.falsePasses)),
    figure("False fails", (row) => count(row.falseFails)),
  ]);
}

export function passRateTable(rows: readonly Calibration[]): string {
  return table(rows, [
    ...NAME_COLUMNS,
    figure("Scored", (row) => count(row.scored)),
    figure("Pass rate", (row) => percent(row.raw.rate)),
    figure("Random labels", (row) => count(row.randomLabels)),
    figure("Corrected", (row) => percent(row.corrected?.rate ?? null)),
    figure("95% interval", (row) => (row.corrected ? interval(row.corrected.interval) : undefined)),
  ]);
}

export function disagreementTable(rows: readonly JudgeAgreement[]): string {
  const all = rows.flatMap(({ judge, version, disagreements }) =>
    disagreements.map((run) => ({ judge, version, ...run })),
  );
  if (all.length === 0) return "The judges and the labels agree on every run.";
  return table(all, [
    ...NAME_COLUMNS,
    tenantColumn(all),
    { title: "Run", cell: (row) => row.runId },
    { title: "Kind", cell: (row) => row.kind },
    figure("Score", (row) => score(row.score)),
    figure("Label", (row) => score(row.label)),
  ]);
}
