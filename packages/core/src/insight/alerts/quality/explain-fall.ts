import type { Alert } from "../../../contracts/alert.js";
import { thresholdFor } from "../../../contracts/options/overrides.js";
import { diagnose } from "../../causes/diagnose.js";
import type { Check, Subject } from "../monitor.js";
import { windowOf } from "./window.js";

const MAX_SCORES = 5000;
const MAX_WAIT_MS = 500;

/** The free findings for an alert. The alert goes without them if they fail, or take long. */
export async function explainFall(
  series: Subject,
  check: Check,
): Promise<Pick<Alert, "diagnosis">> {
  const { store, options, now } = check;
  const withSignatures = options.alertErrorSignatures;
  const signal = AbortSignal.timeout(MAX_WAIT_MS);
  const finding = diagnose(store, {
    selection: {
      ...windowOf(series, check),
      judge: series.judge ?? "",
      from: now - options.evaluationWindow,
    },
    now,
    fails: ({ score, tenantId, agentName }) => score < thresholdFor(options, tenantId, agentName),
    ignore: withSignatures ? [] : ["toolError", "error"],
    maxScores: MAX_SCORES,
    withSignatures,
    signal,
  });
  const late = new Promise<undefined>((resolve) =>
    signal.addEventListener("abort", () => resolve(undefined)),
  );
  const found = await Promise.race([finding.catch(() => undefined), late]);
  if (!found) return {};
  // It is stored for longer than any run, so it names none.
  const { onset, fall, slices, findings } = found.diagnosis;
  return { diagnosis: { onset, fall, slices, findings } };
}
