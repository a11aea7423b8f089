import { SpotcheckError } from "@spotcheck/core";
import { HttpError } from "../http-error.js";

/** `true` grants every tenant, `{ tenantId }` only that one, and anything false nothing. */
export type Grant = boolean | { readonly tenantId: string } | null | undefined;

export type Authorize = (request: Request) => Grant | Promise<Grant>;

/** The tenant that a grant confines its caller to, or undefined if it grants them all. */
export function tenantOf(grant: Grant): string | undefined {
  if (grant === true) return undefined;
  if (!grant) {
    throw new HttpError(
      "forbidden",
      "You may not do this. Sign in to the app that this is part of, or ask for access.",
    );
  }
  if (typeof grant.tenantId === "string" && grant.tenantId !== "") return grant.tenantId;
  // `{ tenantId: user.tenant }` for a user who has none must not mean every tenant.
  throw new SpotcheckError(
    "invalid-config",
    "authorize must return true, false, or { tenantId } with a string that is not empty.",
  );
}
