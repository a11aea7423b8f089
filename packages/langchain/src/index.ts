export { captureLangChain } from "./capture-langchain.js";
export type { CaptureLangChainOptions } from "./options.js";
