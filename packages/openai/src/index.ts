export { type OpenAIModelOptions, openaiModel } from "./model/openai-model.js";
