export { type MemoryStoreOptions, memoryStore } from "./memory/memory-store.js";
export { parseCursor, toPage } from "./paging.js";
export { storeHash } from "./store-hash.js";
