import { z } from "zod";
import type { Spotcheck } from "../../contracts/api.js";
import { nameSchema, parseArgument } from "../../contracts/arguments.js";
import { SpotcheckError } from "../../contracts/errors.js";
import type { ReviewCapability } from "../../contracts/store/capabilities.js";
import type { Runtime } from "../../host/runtime.js";
import { calibrate } from "./calibrate.js";
import { recordLabels } from "./labels.js";
import { promote } from "./promote.js";
import { sampleForReview } from "./sample.js";

type Reviewing = Pick<
  Spotcheck,
  "label" | "labels" | "sampleForReview" | "calibrate" | "promote" | "testSetEntries"
>;

const runFilterSchema = z.strictObject({ tenantId: nameSchema, runId: nameSchema }).partial();
const setFilterSchema = runFilterSchema.extend({ set: nameSchema.optional() });

export function createReviewing(runtime: Runtime): Reviewing {
  const { store } = runtime;

  function review(): ReviewCapability {
    if (store.review) return store.review;
    throw new SpotcheckError(
      "unsupported",
      "This store keeps no labels or test sets. Use one that has the review capability.",
    );
  }

  return {
    label: async (labels) => recordLabels(store, review(), labels),
    sampleForReview: async (filter = {}) => sampleForReview(store, review(), filter),
    calibrate: async (filter = {}) => calibrate(runtime, review(), filter),
    promote: async (request) => promote(runtime, review(), request),
    async labels(filter = {}) {
      const labels = await review().labels(parseArgument(runFilterSchema, filter));
      return labels.toSorted((a, b) => b.labelledAt - a.labelledAt);
    },
    async testSetEntries(filter = {}) {
      const entries = await review().testSetEntries(parseArgument(setFilterSchema, filter));
      return entries.toSorted((a, b) => a.promotedAt - b.promotedAt);
    },
  };
}
