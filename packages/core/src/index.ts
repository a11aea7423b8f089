export type { Alert, AlertFilter, AlertKind, Notifier } from "./alerts/alert.js";
export type { Spotcheck } from "./api.js";
export type { Call, CallInput, CallOutput, Scope, WrapOptions } from "./capture/capture.js";
export type { Clock } from "./clock.js";
export type { Redactor, SpotcheckConfig } from "./config.js";
export { createSpotcheck } from "./create-spotcheck.js";
export { type ErrorCode, SpotcheckError } from "./errors.js";
export { isSampled, sampleFraction } from "./gates/sampling.js";
export type { Decision, FlushReport } from "./intake/decision.js";
export type { Json, JsonObject } from "./json.js";
export { defineJudge, type Judge, type JudgeContext, type Verdict } from "./judge/judge.js";
export { type FailureCode, JudgeError } from "./judge/judge-error.js";
export type { JudgeModel, ModelReply, ModelRequest } from "./judge/model.js";
export { ModelError, type ModelErrorCode } from "./judge/model-error.js";
export type { Status } from "./operations/status.js";
export type { Duration } from "./options/duration.js";
export { loadOptions, SECTION_NAME } from "./options/load-options.js";
export type { Budget, OnlineEvaluationOptions, OptionsInput } from "./options/options.js";
export { parseOptions } from "./options/parse-options.js";
export type { Filter, Page, Result, StoredResult } from "./result/result.js";
export { agreement, type LabelledScore } from "./review/agreement.js";
export type { Agreement, Calibration, LabelInput } from "./review/review.js";
export { type LlmJudgeOptions, llmJudge } from "./rubric/llm-judge.js";
export type { Rubric } from "./rubric/rubric.js";
export { inputsEqual, toEvaluationInputs } from "./run/inputs.js";
export type {
  EvaluationInputs,
  Message,
  ModelResponse,
  Part,
  Role,
  TextPart,
  ToolCallPart,
  ToolResultPart,
} from "./run/messages.js";
export type { RecordedRun, Run, RunKey, RunStatus, ToolDefinition, Usage } from "./run/run.js";
export { textOf } from "./run/text.js";
export { toRun } from "./run/to-run.js";
export { type PairedToolCall, toolCalls } from "./run/tool-calls.js";
export { fileCache } from "./spending/file-cache.js";
export type { Estimate, ModelCall, Prices } from "./spending/model-call.js";
export type { ResponseCache } from "./spending/response-cache.js";
export type {
  Label,
  MaintenanceCapability,
  PruneRequest,
  ReviewCapability,
  TestSetEntry,
} from "./store/capabilities.js";
export { type MemoryStoreOptions, memoryStore } from "./store/memory/memory-store.js";
export type {
  Admission,
  AdmissionStatus,
  Cap,
  ClaimRequest,
  Job,
  QueueRow,
  Release,
} from "./store/queue.js";
export type { Count, CountQuery, ResultQuery, StateChange, StateEntry } from "./store/records.js";
export type { Store } from "./store/store.js";
export type {
  Comparison,
  GroupKey,
  Interval,
  SummaryFilter,
  SummaryRow,
} from "./summary/summary.js";
