import { toEvaluationInputs } from "@spotcheck/core";
import { expect, it } from "vitest";
import { eventsOf, readExchanges } from "../support/exchanges.ts";
import { dataDir } from "../support/outside.ts";
import { read } from "./read.ts";

/** Every piece of text in a stream, read the way that each API documents. */
function spoken(event) {
  if (event.type === "response.output_text.delta") return event.delta;
  const { content_block: block, delta, message, choices, response, model } = event;
  if (event.type) return delta?.text ?? block?.text ?? "";
  return choices?.[0]?.delta?.content ?? (model && (message?.content ?? response)) ?? "";
}

it.skipIf(!dataDir)("reads every recorded stream, as its chunks and as its raw text", () => {
  const names = ["anthropic-messages", "openai-chat", "openai-responses", "other-openai-compat"];
  const files = [
    ...names.map((name) => `pydantic-ai/${name}.jsonl`),
    "openinference/ollama-native.jsonl",
  ];
  const streams = readExchanges(...files).filter(({ text, status }) => text && status === 200);
  expect(streams.length).toBeGreaterThan(40);
  for (const exchange of streams) {
    const { request: messages, text, source } = exchange;
    const chunks = eventsOf(exchange);
    const parts = toEvaluationInputs({ messages, response: chunks }).modelResponse.messages.flatMap(
      (each) => each.parts,
    );
    const said = parts.map((part) => (part.type === "text" ? part.content : "")).join("");
    expect(said, source).toBe(
      chunks
        .map(spoken)
        .join("")
        .replace(/^<think>.*<\/think>\s*/s, ""),
    );
    const asked = /"(tool_calls|type":"(\w*tool_use|\w+_call))"(?!:null)/.test(
      JSON.stringify(chunks),
    );
    const calls = parts.filter(({ type }) => type === "tool_call");
    expect(calls.length > 0, source).toBe(asked || text.includes("executed_tools"));
    for (const call of calls) expect(call.arguments, source).toBeTypeOf("object");
    expect(read({ messages, response: text }), source).toEqual(
      read({ messages, response: chunks }),
    );
  }
});
