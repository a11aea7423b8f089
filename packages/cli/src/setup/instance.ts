import {
  createSpotcheck,
  type ErrorCode,
  loadOptions,
  type OptionsInput,
  type Spotcheck,
  type SpotcheckConfig,
  type Store,
} from "@spotcheck/core";
import type { StoreFlags } from "../flags/store-flags.js";
import { given } from "../flags/values.js";
import { warn } from "../output/print.js";
import { loadConfig } from "./config-file.js";
import { chooseStore } from "./store.js";

/** Commands report these themselves, with the record's line, as a count, or by ending. */
const REPORTED_ELSEWHERE: readonly ErrorCode[] = [
  "invalid-run",
  "run-dropped",
  "judge-failed",
  "store-incompatible",
];
const MAX_WARNINGS = 20;
const STORE_GRACE_MS = 2000;
const CENTURY = "36500d";

/** Lays the SPOTCHECK_* variables over the configuration's options, and both over `defaults`. */
export function withEnvironment(config: SpotcheckConfig, defaults?: OptionsInput): SpotcheckConfig {
  return {
    ...config,
    options: loadOptions({ defaults: { ...defaults, ...given(config.options ?? {}) } }),
  };
}

/**
 * An instance that judges also prunes. A passing command must not, because the store may belong to
 * an application with a longer retention than this process knows of.
 */
export function withoutRetention(store: Store): OptionsInput {
  return store.maintenance ? { transcriptRetention: CENTURY, resultRetention: undefined } : {};
}

/** With no configuration file, a long-running command prunes only if a variable tells it to. */
export function retentionDefaults(config: SpotcheckConfig): OptionsInput {
  const isTold = Object.keys(config).length > 0 || process.env.SPOTCHECK_RESULT_RETENTION;
  return isTold ? {} : { transcriptRetention: CENTURY };
}

function warnOnce({ onError }: SpotcheckConfig): SpotcheckConfig["onError"] {
  const seen = new Set<string>();
  return (error) => {
    const isNews = !REPORTED_ELSEWHERE.includes(error.code) && !seen.has(error.message);
    if (isNews && seen.size < MAX_WARNINGS) {
      seen.add(error.message);
      // If the store's fault ends the command, that error says the same.
      if (error.code === "store-unavailable")
        setTimeout(warn, STORE_GRACE_MS, error.message).unref();
      else warn(error.message);
    }
    return onError?.(error);
  };
}

/** Gives `body` an instance whose troubles are shown as warnings, and closes it afterwards. */
export async function withInstance<Value>(
  config: SpotcheckConfig,
  body: (spotcheck: Spotcheck) => Promise<Value>,
): Promise<Value> {
  const spotcheck = createSpotcheck({ ...config, onError: warnOnce(config) });
  try {
    return await body(spotcheck);
  } finally {
    await spotcheck.close();
  }
}

/** For an instance that neither admits nor judges. */
export function readerOf(config: SpotcheckConfig): SpotcheckConfig {
  return { ...config, options: { ...config.options, enabled: false }, judges: [], worker: false };
}

/** Like `withInstance`, with a reader of a store that exists. */
export async function withReader<Value>(
  flags: StoreFlags,
  body: (spotcheck: Spotcheck) => Promise<Value>,
  adjust: (config: SpotcheckConfig) => SpotcheckConfig = (config) => config,
): Promise<Value> {
  const config = adjust(await loadConfig(flags));
  const store = await chooseStore(flags, config, { mustExist: true });
  return withInstance(readerOf({ ...config, store }), body);
}
