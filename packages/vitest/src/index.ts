export { spotcheckMatchers } from "./matchers.js";
