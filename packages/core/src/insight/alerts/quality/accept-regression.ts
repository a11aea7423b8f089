import type { Alert } from "../../../contracts/alert.js";
import { nameSchema, parseArgument } from "../../../contracts/arguments.js";
import { SpotcheckError } from "../../../contracts/errors.js";
import type { Store } from "../../../contracts/store/store.js";
import { quote } from "../../wording.js";
import type { Watch } from "../monitor.js";
import { readFolder, readKeys, type Stored } from "../stored.js";
import { applyStep } from "../watches.js";
import { regressionAccepted } from "./findings.js";
import { qualityMonitor, type Series } from "./quality-monitor.js";
import { acceptLevel } from "./regression.js";

export async function acceptRegression(store: Store, incidentId: string): Promise<Alert> {
  parseArgument(nameSchema, incidentId);
  const isIt = ({ value }: Stored<Watch<Series>>): boolean =>
    value.incidents.regression === incidentId;

  let stored = (await readFolder<Watch<Series>>(store, qualityMonitor.name)).find(isIt);
  while (stored) {
    const { subject, data } = stored.value;
    const step = {
      data: { ...data, regression: acceptLevel(data.regression) },
      findings: [regressionAccepted(subject, data.regression.baseline.mean)],
    };
    const { alerts, changes } = applyStep(stored, step, await store.now());
    if (alerts[0] && (await store.writeState(changes))) return alerts[0];
    stored = (await readKeys<Watch<Series>>(store, [stored.key])).find(isIt);
  }
  throw new SpotcheckError(
    "not-found",
    `No regression is firing with the incident id ${quote(incidentId)}. List the active alerts to find one.`,
  );
}
