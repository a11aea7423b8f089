export type { ModelUnderTest } from "./provider-stub.js";
export { testModel } from "./test-model.js";
