import type { Session } from "../api.js";
import type { Params } from "../location.js";

export interface PageProps {
  readonly params: Params;
  readonly session: Session;
  /** True when the reader has come back, and expects the page as they left it. */
  readonly isReturn: boolean;
}
