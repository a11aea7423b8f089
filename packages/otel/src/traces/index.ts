export {
  type Receipt,
  type TraceAssembler,
  type TraceAssemblerOptions,
  traceAssembler,
} from "./trace-assembler.js";
export {
  isTraceExport,
  type TraceReader,
  type TraceReaderOptions,
  traceReader,
} from "./trace-reader.js";
export type { TracedRun } from "./traced-run.js";
