import type { Page, StoredResult } from "@spotcheck/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { get } from "../api.js";
import { count, dateTime } from "../format.js";
import { useAction, useLoad } from "../hooks.js";
import { href, type Params, runHref, scopeOf } from "../location.js";
import { Filters, Select } from "../parts/filters.js";
import { Outcome } from "../parts/outcome.js";
import { Empty, Loaded, Problem } from "../parts/states.js";
import { defaultWindow, queryOf, withPeriod } from "../period.js";
import type { PageProps } from "./page.js";

type Results = Page<StoredResult & { threshold: number }>;

const STATUSES = [
  ["", "Scored"],
  ["failed", "Failed"],
  ["skipped", "Skipped"],
  ["any", "Any"],
] as const;

/** Only scores have a worst, so other lists are newest first. */
function isWorstFirst({ status }: Params): boolean {
  return !status || status === "scored";
}

function loadPage({ status, ...filters }: Params, cursor?: string): Promise<Results> {
  const order = isWorstFirst({ status }) ? "worst" : "newest";
  const query = { ...queryOf(filters), order, cursor, limit: "50" };
  return get("results", { ...query, status: status === "any" ? undefined : status });
}

function Row({ result }: { result: Results["items"][number] }): VNode {
  const { runId, tenantId, agentName, judge, reason, completedAt } = result;
  return (
    <tr>
      <td class="result-score">
        <Outcome result={result} threshold={result.threshold} />
      </td>
      <td class="result-run">
        <a class="id clip" href={runHref(result)} title={runId}>
          {runId}
        </a>
        <span class="muted small clip">
          {agentName}
          {tenantId !== "default" && ` · ${tenantId}`}
        </span>
      </td>
      <td class="result-judge">{judge}</td>
      <td class="result-reason">
        <span class="clamp">{reason ?? <span class="muted">No reason given</span>}</span>
      </td>
      <td class="result-time muted">{dateTime(completedAt)}</td>
    </tr>
  );
}

function Table({ first, filters }: { first: Results; filters: Params }): VNode {
  const [more, setMore] = useState({ first, pages: [] as Results[] });
  const action = useAction();
  const later = more.first === first ? more.pages : [];
  const items = [first, ...later].flatMap((page) => page.items);
  const { cursor } = later.at(-1) ?? first;
  const loadMore = async (): Promise<void> =>
    setMore({ first, pages: [...later, await loadPage(filters, cursor)] });

  if (items.length === 0) {
    return (
      <Empty title="No runs match these filters">
        <a href={href("runs", { status: "any", window: "all" })}>Show every run</a>, or see on the{" "}
        <a href={href("", scopeOf(filters))}>overview</a> why runs were not judged.
      </Empty>
    );
  }
  return (
    <div class="card flush">
      <table class="results">
        <thead>
          <tr>
            <th class="result-score">Score{isWorstFirst(filters) && " ↑"}</th>
            <th class="result-run">Run</th>
            <th class="result-judge">Judge</th>
            <th>Reason</th>
            <th class="result-time">Completed{!isWorstFirst(filters) && " ↓"}</th>
          </tr>
        </thead>
        <tbody>
          {items.map((result) => (
            <Row key={result.id} result={result} />
          ))}
        </tbody>
      </table>
      <footer class="row spread">
        <span class="muted">{count(items.length, "result")}, one for each run and judge</span>
        <Problem error={action.error} />
        {cursor && (
          <button type="button" onClick={() => action.run(loadMore)}>
            Load more
          </button>
        )}
      </footer>
    </div>
  );
}

export function RunsPage({ params, session }: PageProps): VNode {
  const { status, runId, version } = params;
  const scope = withPeriod(scopeOf(params), defaultWindow(session.latestAt));
  const filters = { ...scope, status, runId, version };
  const results = useLoad(async () => ({ first: await loadPage(filters), filters }), filters);
  const change = (changes: Params): void => {
    location.hash = href("runs", { ...filters, ...changes });
  };
  // Someone who has an id wants that run, whatever its time and status.
  function find(runId: string): void {
    const everywhere = { tenantId: scope.tenantId, status: "any", window: "all", runId };
    location.hash = href("runs", runId ? everywhere : { tenantId: scope.tenantId });
  }
  return (
    <>
      <Filters title="Runs" page="runs" params={filters} session={session}>
        {version && (
          <Select
            label="Version"
            value={version}
            options={[["", "All"]]}
            onChange={(version) => change({ version })}
          />
        )}
        <Select
          label="Status"
          value={status}
          options={STATUSES}
          onChange={(status) => change({ status })}
        />
        <label>
          Run id
          <input
            type="search"
            defaultValue={runId}
            key={runId}
            placeholder="Exact id"
            onChange={(event) => find(event.currentTarget.value.trim())}
          />
        </label>
      </Filters>
      <Loaded from={results}>{(data) => <Table {...data} />}</Loaded>
    </>
  );
}
