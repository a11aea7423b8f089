export { type LlmJudgeOptions, llmJudge } from "./llm-judge.js";
export type { Rubric } from "./rubric.js";
