export { captureOllama } from "./capture/capture-ollama.js";
export { type OllamaModelOptions, ollamaModel } from "./model/ollama-model.js";
