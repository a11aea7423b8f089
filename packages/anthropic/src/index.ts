export { captureAnthropic } from "./capture/capture-anthropic.js";
export { type AnthropicModelOptions, anthropicModel } from "./model/anthropic-model.js";
export { toAnthropicMessages } from "./to-anthropic-messages.js";
