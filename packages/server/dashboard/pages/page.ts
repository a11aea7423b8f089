import type { Session } from "../api.js";
import type { Params } from "../location.js";

export interface PageProps {
  readonly params: Params;
  readonly session: Session;
}
