// Checks the gateway model against the conformance suite. Run it with Node.
import { it } from "node:test";
import { testModel } from "@spotcheck/core/testing";
import { gatewayModel } from "./gateway-model.ts";

const STOPS = { complete: "end", truncated: "limit", refused: "blocked" };

testModel(it, {
  create: (setup) => gatewayModel({ ...setup, model: "large" }),
  reply: ({ text, finish, usage }) => ({
    output: text,
    stop: STOPS[finish],
    tokens: usage && { in: usage.inputTokens, out: usage.outputTokens },
  }),
});
