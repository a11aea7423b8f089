export { type AnthropicModelOptions, anthropicModel } from "./model/anthropic-model.js";
