import type { VNode } from "preact";
import { BASE, hasToken, type Session } from "../api.js";

const RUN = {
  id: "run-1",
  agentName: "support",
  messages: "Where is my order?",
  response: "In Leeds.",
};

/** What an empty store shows. */
export function FirstRun({ session }: { session: Session }): VNode {
  const command = [
    `curl ${BASE}runs`,
    ...(hasToken() ? ['-H "Authorization: Bearer $SPOTCHECK_TOKEN"'] : []),
    '-H "Content-Type: application/json"',
    `-d '${JSON.stringify(RUN)}'`,
  ].join(" \\\n  ");
  return (
    <section class="card stack first-run">
      <h2>No run has been judged yet</h2>
      <p>
        <strong>From a file.</strong> Run <code>spotcheck run runs.jsonl</code> with this server's{" "}
        <code>--db</code>.
      </p>
      <p>
        <strong>From your app.</strong> Give it this store, <code>enabled: true</code> and a{" "}
        <code>sampleRate</code>, and call <code>spotcheck.observe(run)</code>.
      </p>
      <p>
        <strong>Over HTTP.</strong>{" "}
        {session.takesRuns ? (
          "Send a run, which is judged if it falls in the sample:"
        ) : (
          <>
            This server samples nothing. Start it with <code>--sample-rate 1</code>, and send a run:
          </>
        )}
      </p>
      <pre>{command}</pre>
      <p>
        <strong>From OpenTelemetry.</strong> In any language, set{" "}
        <code>OTEL_EXPORTER_OTLP_ENDPOINT={BASE.replace(/\/api\/$/, "")}</code>.
      </p>
    </section>
  );
}
