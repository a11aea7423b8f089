export { type ManualClock, manualClock } from "./manual-clock.js";
export * from "./model/public.js";
export { type Script, type ScriptedModel, scriptedModel } from "./scripted-model.js";
export * from "./store/public.js";
