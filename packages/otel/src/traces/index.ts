export {
  isTraceExport,
  type TracedRun,
  type TraceReader,
  type TraceReaderOptions,
  traceReader,
} from "./trace-reader.js";
