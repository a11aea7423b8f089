export { type AgentsProcessorOptions, agentsProcessor } from "./processor.js";
