import type { ResultQuery } from "@spotcheck/core";
import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { IN_MEMORY, openFile } from "./open-file.js";
import { resultsSql } from "./results-sql.js";

const db = openFile(Database, IN_MEMORY);

function plan(query: Partial<ResultQuery>, longWindow = false) {
  const { sql, values } = resultsSql({ order: "newest", limit: 100, ...query }, longWindow);
  const steps = db.prepare<object, { detail: string }>(`EXPLAIN QUERY PLAN ${sql}`).all(values);
  return steps.map((step) => step.detail).join("\n");
}

const filters = [{ tenantId: "t" }, { agentName: "a" }, { judge: "j" }, { status: "failed" }, {}];

it.each(filters as Partial<ResultQuery>[])("pages of %j need no sorting", (filter) => {
  for (const order of ["newest", "worst"] as const) {
    expect(plan({ ...filter, order })).not.toContain("TEMP B-TREE");
    expect(plan({ ...filter, order, cursor: "1_2_3" })).toMatch(
      /^SEARCH.*(completed_at<|score[>=])/,
    );
  }
});

it.each(filters as Partial<ResultQuery>[])("a window of %j reads only that window", (filter) => {
  for (const order of ["newest", "worst"] as const) {
    expect(plan({ ...filter, order, from: 1, to: 2 })).toContain(
      "completed_at>? AND completed_at<?",
    );
  }
});

it("the worst of a long window need no sorting", () => {
  expect(plan({ order: "worst", from: 1, to: 2 }, true)).not.toContain("TEMP B-TREE");
});
