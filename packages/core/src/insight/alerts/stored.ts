import { SpotcheckError } from "../../contracts/errors.js";
import type { Json } from "../../contracts/json.js";
import type { StateChange, StateEntry } from "../../contracts/store/records.js";
import type { Store } from "../../contracts/store/store.js";
import { stateKey } from "../../stores/update-state.js";

const FORMAT = 1;

/** A place in the store's state, as last read. With no revision, nothing is stored there yet. */
export interface Stored<Value> {
  readonly key: string;
  readonly revision?: string | undefined;
  readonly value: Value;
}

export function alertKey(...parts: readonly string[]): string {
  return stateKey("alerts", ...parts);
}

function open<Value>({ key, revision, value }: StateEntry): Stored<Value> {
  const envelope = value as { format: number; value: unknown };
  if (envelope.format !== FORMAT) {
    const message = "The store's alerts were written by a newer Spotcheck. Upgrade this process.";
    throw new SpotcheckError("store-incompatible", message);
  }
  return { key, revision, value: envelope.value as Value };
}

export async function readKeys<Value>(
  store: Store,
  keys: readonly string[],
): Promise<Stored<Value>[]> {
  return (await store.readState({ keys })).map(open<Value>);
}

/** Everything under `alertKey(folder, ...)`. */
export async function readFolder<Value>(store: Store, folder: string): Promise<Stored<Value>[]> {
  return (await store.readState({ prefix: alertKey(folder, "") })).map(open<Value>);
}

/** Replaces what was read, or deletes it when `value` is undefined. */
export function replace(
  { key, revision }: Omit<Stored<unknown>, "value">,
  value: object | undefined,
  tenantId: string | null = null,
): StateChange {
  return {
    key,
    expected: revision,
    value: value && ({ format: FORMAT, value } as Json),
    tenantId: tenantId ?? undefined,
  };
}

/** True for at most one process in each interval. */
export async function takeTurn(
  store: Store,
  name: string,
  now: number,
  intervalMs: number,
): Promise<boolean> {
  const key = alertKey("turn", name);
  const [last] = await readKeys<{ at: number }>(store, [key]);
  if (last && Math.abs(now - last.value.at) < intervalMs) return false;
  return store.writeState([replace(last ?? { key }, { at: now })]);
}
