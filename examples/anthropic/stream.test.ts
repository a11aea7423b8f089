import { expect, it } from "vitest";
import { sendAnthropic } from "../../packages/anthropic/test/replies.ts";
import { firstVerdict } from "../../tests/support/first-verdict.ts";
import { loopback } from "../../tests/support/loopback.ts";
import { runNode } from "../../tests/support/run-node.ts";

it("judges the streamed answer under the request's id", async () => {
  const { url, requests } = await loopback((request, response) => {
    const schema = request.json.output_config?.format.schema;
    sendAnthropic(request, response, { text: schema ? firstVerdict(schema) : "Hold the button." });
  });
  const env = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "test" };
  const { stdout } = await runNode(new URL("stream.ts", import.meta.url), [], { env });
  expect(stdout).toBe("Hold the button.\nrequest-1 task-completion: 100\n");
  expect(requests[1].text).toContain("Hold the button.");
});
