import { ollamaModel } from "@spotcheck/ollama";
import { describe, expect, it, vi } from "vitest";
import { ollamaUrl } from "../../../../tests/support/outside.js";
import { fullRun, judged } from "../../test/judging.js";
import { catalog, criteria } from "../index.js";

// The model's weights are random. This shows that each schema compiles to a grammar that leads to
// one of the rubric's labels, and says nothing about judging.
describe.skipIf(!ollamaUrl)("a real Ollama server", () => {
  it.each(catalog.filter(({ kind }) => kind === "rubric"))(
    "follows the schema of $name",
    async ({ create }) => {
      vi.stubEnv("OLLAMA_HOST", ollamaUrl);
      const model = ollamaModel({ model: "toy", settings: { options: { seed: 1 } } });
      const judge = create?.({ model }) ?? criteria("Is polite", { model });
      const result = await judged(judge, fullRun);
      expect(result.status).not.toBe("failed");
      // A label with no score is a skip whose reason starts with that label.
      expect(result.label ?? result.reason).toMatch(/^[a-z_]+(?:$|: )/);
    },
  );
});
