export { type OpenStore, testStore } from "./test-store.js";
