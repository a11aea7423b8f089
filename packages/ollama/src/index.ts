export { type OllamaModelOptions, ollamaModel } from "./model/ollama-model.js";
