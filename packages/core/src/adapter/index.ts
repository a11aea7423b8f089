export { parseCursor, toPage } from "../store/paging.js";
export { storeHash } from "../store/store-hash.js";
export type { Assembler, CallReader, Endpoint, Progress, Reading } from "./capture/call-reader.js";
export { type CaptureOptions, captureClient } from "./capture/capture-client.js";
export type { Failure } from "./model/failure.js";
export { type HttpModelSpec, httpModel, type UncheckedReply } from "./model/http-model.js";
