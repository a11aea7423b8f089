export { type CaptureAiSdkOptions, captureAiSdk } from "./capture/capture-ai-sdk.js";
export { type AiSdkModelOptions, aiSdkModel } from "./model/ai-sdk-model.js";
