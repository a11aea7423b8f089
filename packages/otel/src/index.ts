export {
  type CaptureSpansOptions,
  captureSpans,
  type SpanProcessor,
} from "./live/capture-spans.js";
export { type ExportResultsOptions, exportResults } from "./report/export-results.js";
