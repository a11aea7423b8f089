import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,examples,tests}/**/*.test.ts"],
    // Many tests start real processes and databases, which is slow on a busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Other packages load as users get them: built, and by Node itself.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
