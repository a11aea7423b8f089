import type { Alert } from "../../../contracts/alert.js";
import { DAY_MS, MINUTE_MS } from "../../../contracts/clock.js";
import { SpotcheckError } from "../../../contracts/errors.js";
import type { StateChange } from "../../../contracts/store/records.js";
import type { Store } from "../../../contracts/store/store.js";
import type { Needs } from "../../../host/runtime.js";
import { quote } from "../../wording.js";
import { alertKey, readFolder, replace, type Stored } from "../stored.js";

const FOLDER = "outbox";
const GIVE_UP_AFTER_MS = 3 * DAY_MS;
/** How long a delivered alert waits for processes that have other notifiers. */
const LINGER_MS = 10 * MINUTE_MS;

/** One notifier's progress with one alert. */
export interface Delivery {
  readonly notifier: string;
  readonly attempts: number;
  readonly delivered: boolean;
  /** When it was delivered. Until then, the end of its lease or of its backoff. */
  readonly at: number;
}

export interface OutboxEntry {
  readonly alert: Alert;
  readonly deliveries: readonly Delivery[];
}

export function enqueue(alert: Alert): StateChange {
  const entry: OutboxEntry = { alert, deliveries: [] };
  return replace({ key: alertKey(FOLDER, alert.id) }, entry, alert.tenantId);
}

export function readOutbox(store: Store): Promise<Stored<OutboxEntry>[]> {
  return readFolder(store, FOLDER);
}

export function deliveryOf({ deliveries }: OutboxEntry, notifier: string): Delivery {
  const untried = { notifier, attempts: 0, delivered: false, at: -Infinity };
  return deliveries.find((delivery) => delivery.notifier === notifier) ?? untried;
}

function isFinished({ deliveries }: OutboxEntry, now: number): boolean {
  return (
    deliveries.length > 0 &&
    deliveries.every(({ delivered, at }) => delivered && now - at >= LINGER_MS)
  );
}

/** Removes what has been delivered, and gives up on what could not be for three days. */
export async function pruneOutbox(runtime: Needs<"store" | "report">, now: number): Promise<void> {
  const entries = await readOutbox(runtime.store);
  const isExpired = ({ alert }: OutboxEntry): boolean => now - alert.at >= GIVE_UP_AFTER_MS;
  // An incident's entries leave together, or a notifier could get the resolved alert alone.
  const waiting = new Set(
    entries
      .filter(({ value }) => !isFinished(value, now))
      .map(({ value }) => value.alert.incidentId),
  );
  const doomed = entries.filter(
    ({ value }) => isExpired(value) || !waiting.has(value.alert.incidentId),
  );
  if (doomed.length === 0) return;
  if (!(await runtime.store.writeState(doomed.map((entry) => replace(entry, undefined))))) return;

  for (const { alert, deliveries } of doomed.map(({ value }) => value)) {
    for (const { notifier } of deliveries.filter(({ delivered }) => !delivered)) {
      const message = `Gave up on delivering a ${alert.kind} alert to ${quote(notifier)}. alerts() still lists it.`;
      runtime.report(new SpotcheckError("callback-failed", message));
    }
  }
}
