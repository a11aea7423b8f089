export { captureOpenAI } from "./capture/capture-openai.js";
export { type OpenAIModelOptions, openaiModel } from "./model/openai-model.js";
export { toOpenAIMessages } from "./to-openai-messages.js";
