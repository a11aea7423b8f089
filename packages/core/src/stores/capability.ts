import { SpotcheckError } from "../contracts/errors.js";
import type { Store } from "../contracts/store/store.js";

/** The capability that `user` needs, or an `unsupported` error. */
export function capabilityOf<Name extends "maintenance" | "review" | "conversations" | "feedback">(
  store: Store,
  name: Name,
  user: string,
): NonNullable<Store[Name]> {
  const capability = store[name];
  if (capability) return capability;
  throw new SpotcheckError("unsupported", `${user} needs a store with the ${name} capability.`);
}
