import type { Spotcheck } from "../contracts/api.js";
import type { Redactor } from "../contracts/config.js";
import { capFor, sampleRateFor } from "../contracts/options/overrides.js";
import type { StoredResult } from "../contracts/result.js";
import { DEFAULT_TENANT, type Run, type RunHeader, type RunKey } from "../contracts/run.js";
import { isFate, prepareToAdmit } from "../intake/admission/prepare.js";
import { gates, isName, isPass } from "../intake/gates/gates.js";
import { sampleFraction } from "../intake/gates/sampling.js";
import { recordRun } from "../intake/run/record.js";
import { snapshotRun } from "../intake/run/snapshot.js";
import type { Parts } from "./parts.js";
import { readStatus } from "./read-status.js";

type Subject = Parameters<Spotcheck["explain"]>[0];

function describe(result: StoredResult): string {
  if (result.status === "scored") return `${result.judge} scored it ${result.score}.`;
  if (result.status === "skipped") return `${result.judge} skipped it: ${result.reason}`;
  return `${result.judge} failed (${result.code}): ${result.reason}`;
}

async function whyWaiting(parts: Parts, tenantId: string): Promise<string[]> {
  const { options } = parts.runtime;
  const { pauses, budgets, pending, queue } = await readStatus(parts, { tenantId });
  const overall = (await parts.budgets.uses()).filter((use) => use.tenantId === null);
  return [
    `Jobs pending for this tenant: ${pending}.`,
    ...(queue.some(({ held }) => held > 0)
      ? ["Some met a spent budget or a pause, and look again within 5 minutes."]
      : []),
    ...pauses.map(({ model, reason }) => `Calls to ${model} are paused: ${reason}`),
    ...[...budgets, ...overall]
      .filter(({ exhausted }) => exhausted)
      .map(({ limit, unit, period }) => `The budget of ${limit} ${unit} per ${period} is used up.`),
    ...(options.enabled && parts.worker.active
      ? []
      : ["Jobs are judged by drain() or a running worker."]),
  ];
}

/** The story of a run that the store knows, or nothing. */
async function explainStored(parts: Parts, key: RunKey): Promise<string[]> {
  const { store, judges } = parts.runtime;
  const { items } = await store.results({ ...key, order: "newest", limit: 1000 });
  if (items.length === 0 && !(await store.getRun(key))) return [];

  const missing = judges
    .map(({ name }) => name)
    .filter((name) => !items.some(({ judge }) => judge === name));
  const lines = [
    "The run was admitted, so observing it again is a duplicate.",
    ...items.reverse().map(describe),
  ];
  if (items.length > 0 && missing.length === 0) return lines;
  const who = missing.length > 0 ? ` from ${missing.join(", ")}` : "";
  return [...lines, `It has no result${who} yet.`, ...(await whyWaiting(parts, key.tenantId))];
}

async function explainUnstored(parts: Parts, key: RunKey, header: RunHeader): Promise<string[]> {
  const { options } = parts.runtime;
  const recalled = parts.fates.recall(key);
  if (recalled) return [`The run was ${recalled.status}. ${recalled.reason}`];

  const gate = gates(options, header);
  const rate = sampleRateFor(options, key.tenantId, header.agentName);
  const hash = `Its id hashes to ${sampleFraction(key.runId).toFixed(4)}, and sampleRate is ${rate}.`;
  if (!isPass(gate)) return [`The run is not judged (${gate.status}). ${gate.reason}`, hash];

  const { counts } = await readStatus(parts, { tenantId: key.tenantId, window: "1h" });
  const capped = (counts.capped ?? 0) + (counts["capped:paced"] ?? 0);
  return [
    `The run is in the sample. ${hash}`,
    "It is not in the store: it has not been observed yet, or was capped, dropped or erased.",
    `In the past hour this tenant had ${counts.admitted ?? 0} runs admitted and ${capped} capped; maxScoresPerHour is ${capFor(options, key.tenantId)}.`,
  ];
}

export async function explain(
  parts: Parts,
  redact: Redactor | undefined,
  subject: Subject,
): Promise<string> {
  const { options, clock } = parts.runtime;
  const byReference = typeof subject === "object" && subject !== null && "runId" in subject;
  const header: RunHeader = byReference
    ? {
        ...subject,
        id: subject.runId,
        agentName: subject.agentName ?? options.agentNames[0] ?? "(any)",
      }
    : subject;
  const key = { runId: header?.id, tenantId: header?.tenantId ?? DEFAULT_TENANT };
  if (!isName(key.runId) || !isName(key.tenantId)) {
    return "The run is invalid. It needs an id, and its id and tenantId must be short strings.";
  }

  await parts.intake.settled();
  const stored = await explainStored(parts, key);
  if (stored.length > 0) return stored.join("\n");

  if (!byReference && isPass(gates(options, header))) {
    const prepared = prepareToAdmit(
      () => recordRun(snapshotRun(subject as Run).run, clock.now()),
      redact,
      clock.now(),
    );
    if (isFate(prepared)) return `The run is not judged (${prepared.status}). ${prepared.reason}`;
  }
  return (await explainUnstored(parts, key, header)).join("\n");
}
