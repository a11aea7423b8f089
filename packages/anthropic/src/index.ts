export { captureAnthropic } from "./capture/capture-anthropic.js";
export { type AnthropicModelOptions, anthropicModel } from "./model/anthropic-model.js";
