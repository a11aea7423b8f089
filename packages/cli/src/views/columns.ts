import type { SummaryRow } from "@spotcheck/core";
import { count } from "../output/format.js";
import type { Column } from "../output/table.js";
import { DEFAULT_TENANT } from "../run-key.js";

type Group = Pick<SummaryRow, "tenantId" | "agentName" | "judge" | "version" | "metadata">;

/** Left out where every row is the default tenant's. */
export function tenantColumn<Row extends { tenantId?: string | null }>(
  rows: readonly Row[],
): Column<Row> {
  const matters = rows.some(({ tenantId }) => tenantId && tenantId !== DEFAULT_TENANT);
  return { title: "Tenant", cell: (row) => (matters && row.tenantId) || undefined };
}

/** Left out unless it tells two versions of a judge apart. */
export function versionColumn<Row extends { judge: string; version?: string | undefined }>(
  rows: readonly Row[],
): Column<Row> {
  const versions = new Map(rows.map(({ judge, version }) => [judge, version]));
  const matters = rows.some(({ judge, version }) => versions.get(judge) !== version);
  return { title: "Version", cell: (row) => (matters ? row.version : undefined) };
}

/** A column for whatever the rows are grouped by. */
export function groupColumns<Row extends Group>(rows: readonly Row[]): Column<Row>[] {
  const metadataKeys = new Set(rows.flatMap(({ metadata = {} }) => Object.keys(metadata)));
  return [
    tenantColumn(rows),
    { title: "Agent", cell: (row) => row.agentName },
    { title: "Judge", cell: (row) => row.judge },
    versionColumn(rows),
    ...[...metadataKeys].map((key) => ({
      title: key,
      cell: ({ metadata = {} }: Row) =>
        Object.hasOwn(metadata, key) ? String(metadata[key]) : undefined,
    })),
  ];
}

export function figure<Row>(title: string, cell: (row: Row) => string | undefined): Column<Row> {
  return { title, cell, align: "right" };
}

export function outcomeColumns<
  Row extends Pick<SummaryRow, "scored" | "skipped" | "failed">,
>(): Column<Row>[] {
  return [
    figure("Scored", (row) => count(row.scored)),
    figure("Skipped", (row) => count(row.skipped)),
    {
      ...figure<Row>("Failed", (row) => count(row.failed)),
      style: (row) => (row.failed > 0 ? "red" : undefined),
    },
  ];
}
