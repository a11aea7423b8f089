export { agreement, type LabelledScore } from "./agreement.js";
export type { Agreement } from "./review.js";
