export type { Failure } from "./failure.js";
export { type HttpModelSpec, httpModel, type UncheckedReply } from "./http-model.js";
