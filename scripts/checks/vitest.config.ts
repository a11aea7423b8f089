import { defineConfig } from "vitest/config";

// Checks of what is shipped. They install and compile, so `pnpm test` leaves them out.
const TIMEOUT_MS = 20 * 60_000;

export default defineConfig({
  test: {
    dir: import.meta.dirname,
    include: ["*.check.ts"],
    fileParallelism: false,
    reporters: ["verbose"],
    testTimeout: TIMEOUT_MS,
    hookTimeout: TIMEOUT_MS,
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
