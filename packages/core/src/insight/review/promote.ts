import { z } from "zod";
import { nameSchema, parseArgument } from "../../contracts/arguments.js";
import { SpotcheckError } from "../../contracts/errors.js";
import { thresholdFor } from "../../contracts/options/overrides.js";
import type { PromoteRequest } from "../../contracts/review.js";
import { DEFAULT_TENANT, type RunKey } from "../../contracts/run.js";
import type { ReviewCapability, TestSetEntry } from "../../contracts/store/capabilities.js";
import type { Store } from "../../contracts/store/store.js";
import type { Runtime } from "../../host/runtime.js";
import { meanLabels, nameOf, shortNameSchema } from "./labels.js";

const requestSchema = z.lazy(() =>
  z.strictObject({
    runId: nameSchema,
    tenantId: nameSchema.default(DEFAULT_TENANT),
    set: shortNameSchema,
    example: z.enum(["good", "bad"]).optional(),
  }),
);

/** The mean of the run's labels or, with none, its lowest score. */
async function gradeOf(store: Store, review: ReviewCapability, key: RunKey): Promise<number> {
  const [label] = meanLabels(await review.labels(key)).values();
  if (label !== undefined) return label;
  const { items } = await store.results({ ...key, order: "worst", limit: 1, brief: true });
  return items[0]?.score ?? 100;
}

export async function promote(
  { store, options }: Runtime,
  review: ReviewCapability,
  request: PromoteRequest,
): Promise<TestSetEntry> {
  const { set, example, ...key } = parseArgument(requestSchema, request);
  const run = await store.getRun(key);
  if (!run) {
    throw new SpotcheckError(
      "not-found",
      `The store has no transcript of run ${nameOf(key)}. It was never admitted, or was pruned or erased.`,
    );
  }
  const threshold = thresholdFor(options, run.tenantId, run.agentName);
  const entry: TestSetEntry = {
    ...key,
    set,
    example: example ?? ((await gradeOf(store, review, key)) < threshold ? "bad" : "good"),
    promotedAt: await store.now(),
  };
  await review.putTestSetEntry(entry);
  return entry;
}
