import { expect, it } from "vitest";
import { firstVerdict } from "../../tests/support/first-verdict.ts";
import { loopback } from "../../tests/support/loopback.ts";
import { sendOpenAI } from "../../tests/support/openai-replies.ts";
import { runNode } from "../../tests/support/run-node.ts";

it("judges the tool loop as one run", async () => {
  const toolCalls = [{ id: "c1", name: "order_status", arguments: {} }];
  const { url, requests } = await loopback((request, response) => {
    const schema = request.json.response_format?.json_schema.schema;
    const said = requests.length === 1 ? { toolCalls } : "On Friday.";
    sendOpenAI(request, response, schema ? firstVerdict(schema) : said);
  });
  const env = { OPENAI_BASE_URL: url, OPENAI_API_KEY: "test" };
  const { stdout } = await runNode(new URL("tool-loop.ts", import.meta.url), [], { env });
  expect(stdout).toBe("On Friday.\ntask-completion: 100\ntool-errors: 100\n");
  expect(requests).toHaveLength(3);
  expect(requests[2].text).toContain("It arrives on Friday.");
});
