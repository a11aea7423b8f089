export { type CaptureAgentsOptions, captureAgents } from "./capture-agents.js";
