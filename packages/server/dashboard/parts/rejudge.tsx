import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunDetail } from "../../src/views/run-detail.js";
import { post } from "../api.js";
import { listed } from "../format.js";
import { useAction } from "../hooks.js";
import { Problem } from "./states.js";

/** Says before the press what it will do. Once queued, a judge shows among the verdicts. */
export function Rejudge({ detail, reload }: { detail: RunDetail; reload(): void }): VNode | null {
  const { tenantId, runId, results, pending, runningJudges } = detail;
  const [wasRefused, setWasRefused] = useState(false);
  const action = useAction();
  const judges = [...new Set(results.map(({ judge }) => judge))].filter(
    (judge) => !pending.some((job) => job.judge === judge),
  );
  const running = judges.filter((judge) => runningJudges.includes(judge));
  const absent = judges.filter((judge) => !running.includes(judge));
  if (judges.length === 0) return null;

  async function rejudge(): Promise<void> {
    // One judge at a time, since the server leaves out unnamed judges that it lacks itself.
    const replies = await Promise.all(
      (running.length > 0 ? running : absent).map((judge) =>
        post<{ queued: number }>("rejudge", { tenantId, runId, judge }),
      ),
    );
    setWasRefused(replies.every(({ queued }) => queued === 0));
    reload();
  }
  return (
    <footer class="stack tight">
      <button
        type="button"
        aria-disabled={action.busy}
        onClick={() => action.busy || action.run(rejudge)}
      >
        Judge again
      </button>
      <p class="muted small" role="status">
        {wasRefused && "Nothing was queued. "}
        {running.length > 0 && `A running worker will take ${listed(running)}. `}
        {absent.length > 0 && `No running worker has ${listed(absent, "disjunction")}, so `}
        {absent.length > 0 &&
          (running.length > 0
            ? `${absent.length > 1 ? "those are" : "that is"} left as before.`
            : "nothing is judged until one starts.")}
      </p>
      <Problem error={action.error} />
    </footer>
  );
}
