import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunDetail } from "../../src/views/run-detail.js";
import { get, post } from "../api.js";
import { count, dateTime } from "../format.js";
import { useAction, useInterval, useLoad } from "../hooks.js";
import { href } from "../location.js";
import { Conversation } from "../parts/conversation.js";
import { Labels } from "../parts/labels.js";
import { RunFacts } from "../parts/run-facts.js";
import { Loaded, Problem } from "../parts/states.js";
import { TestSets } from "../parts/test-sets.js";
import { Verdicts } from "../parts/verdicts.js";
import type { PageProps } from "./page.js";

const POLL_MS = 2000;

interface Props {
  readonly detail: RunDetail;
  reload(): void;
}

function Rejudge({ detail, reload }: Props): VNode {
  const { tenantId, runId, results } = detail;
  const [asked, setAsked] = useState<{ queued: number; expected: number }>();
  const action = useAction();
  const waiting = asked ? asked.expected - results.length : 0;
  useInterval(reload, waiting > 0 ? POLL_MS : undefined);

  async function rejudge(): Promise<void> {
    const { queued } = await post<{ queued: number }>("rejudge", { tenantId, runId });
    setAsked({ queued, expected: results.length + queued });
  }
  return (
    <footer class="stack">
      <button type="button" disabled={waiting > 0} onClick={() => action.run(rejudge)}>
        Judge again
      </button>
      <p class="muted small" role="status">
        {waiting > 0 && `Waiting for a worker to take ${count(waiting, "job")}.`}
        {asked?.queued === 0 && "This run is already waiting for a worker."}
      </p>
      <Problem error={action.error} />
    </footer>
  );
}

function Run({ detail, reload }: Props): VNode {
  const { tenantId, runId, run, results } = detail;
  const { agentName, completedAt = 0 } = run ?? results[0] ?? {};
  return (
    <>
      <header class="heading">
        <div>
          <h1 class="id">{runId}</h1>
          <p class="muted">
            <a href={href("runs", { tenantId, agentName })}>{agentName}</a>
            {tenantId !== "default" && ` · ${tenantId}`} · {dateTime(completedAt)}{" "}
            {run && run.status !== "completed" && <span class="badge warn">{run.status}</span>}
          </p>
        </div>
      </header>
      <div class="run">
        <section class="card run-verdicts">
          <h2>Verdicts</h2>
          <Verdicts detail={detail} />
          {run && results.length > 0 && <Rejudge detail={detail} reload={reload} />}
        </section>
        <Conversation run={run} />
        <div class="stack run-rest">
          <Labels detail={detail} onChange={reload} />
          {run && <TestSets detail={detail} onChange={reload} />}
          {run && <RunFacts run={run} />}
        </div>
      </div>
    </>
  );
}

export function RunPage({ params: { tenantId, runId } }: PageProps): VNode {
  const run = useLoad(() => get<RunDetail>("run", { tenantId, runId }), [tenantId, runId]);
  return (
    <Loaded from={run}>
      {(detail) => (
        <Run key={`${detail.tenantId}\0${detail.runId}`} detail={detail} reload={run.reload} />
      )}
    </Loaded>
  );
}
