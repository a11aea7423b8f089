import { SpotcheckError } from "../contracts/errors.js";
import type { Json } from "../contracts/json.js";
import type { Store } from "../contracts/store/store.js";

const MAX_TRIES = 200;

/** What a pure rule makes of some state: its answer, and the entries to write or delete. */
export interface StateUpdate<Value, Answer> {
  answer: Answer;
  writes?: readonly { key: string; value: Value | undefined; tenantId?: string | undefined }[];
}

/**
 * Applies `decide` to the entries with these keys, atomically across processes. It runs again
 * whenever another writer came first, so it must be pure. It may write only keys that it read.
 */
export async function updateState<Value, Answer>(
  store: Store,
  keys: readonly string[],
  decide: (values: ReadonlyMap<string, Value>) => StateUpdate<Value, Answer>,
): Promise<Answer> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const entries = await store.readState({ keys });
    const { answer, writes = [] } = decide(
      new Map(entries.map((entry) => [entry.key, entry.value as Value])),
    );
    const changes = writes.map(({ key, value, tenantId }) => ({
      key,
      expected: entries.find((entry) => entry.key === key)?.revision,
      value: value as Json | undefined,
      tenantId,
    }));
    if (changes.length === 0 || (await store.writeState(changes))) return answer;
  }
  throw new SpotcheckError(
    "store-unavailable",
    `Other processes changed the same state ${MAX_TRIES} times in a row.`,
  );
}

/** A key whose parts cannot run into each other, whatever they hold. */
export function stateKey(...parts: readonly string[]): string {
  return parts.map(encodeURIComponent).join("/");
}
