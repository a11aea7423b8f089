import { SpotcheckError } from "../contracts/errors.js";
import type { MaintenanceCapability } from "../contracts/store/capabilities.js";
import type { Store } from "../contracts/store/store.js";

export function maintenanceOf(store: Store, method: string): MaintenanceCapability {
  if (store.maintenance) return store.maintenance;
  throw new SpotcheckError(
    "unsupported",
    `${method} needs a store with the maintenance capability.`,
  );
}
