export { inputsEqual, toEvaluationInputs } from "./inputs.js";
export { textOf } from "./text.js";
export { toRun } from "./to-run.js";
export { type PairedToolCall, toolCalls } from "./tool-calls.js";
