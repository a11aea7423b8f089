import { describe, expect, it } from "vitest";
import { type Exchange, eventsOf } from "../../../../tests/support/exchanges.ts";
import { dataDir } from "../../../../tests/support/outside.ts";
import { replayCaptured } from "../../../../tests/support/test-capture.ts";
import { apiOf, openaiExchanges } from "../../test/exchanges.ts";
import { chat, responses } from "../../test/vendors.ts";

const exchangesOf = (api: string) => openaiExchanges().filter((each) => apiOf(each) === api);

function chatAnswer(exchange: Exchange) {
  if (eventsOf(exchange).some(({ error }) => error)) return undefined;
  const pieces = exchange.json
    ? [exchange.json.choices[0].message]
    : eventsOf(exchange).map(({ choices }) => choices?.[0]?.delta ?? {});
  const calls = Map.groupBy(
    pieces.flatMap(({ tool_calls }) => tool_calls ?? []),
    ({ index, id }) => (exchange.json ? id : index),
  );
  const executed = pieces.flatMap((piece) => piece.executed_tools ?? []).filter((t) => t.output);
  return {
    text: pieces
      .map(({ content }) => content ?? "")
      .join("")
      .replace(/^<think>.*<\/think>\s*/s, ""),
    calls: [
      ...executed.map((tool) => [tool.name ?? tool.type, expect.anything()]),
      ...[...calls.values()].map((parts) => [
        parts[0].function.name,
        JSON.parse(parts.map((part) => part.function.arguments ?? "").join("")),
      ]),
    ],
  };
}

function responsesAnswer(exchange: Exchange) {
  const { status, output } = exchange.json ?? eventsOf(exchange).at(-1).response ?? {};
  if (!status || status === "queued") return undefined;
  const messages = output.filter(({ type }) => type === "message");
  return {
    text: messages.flatMap(({ content }) => content.map(({ text }) => text)).join(""),
    calls: output
      .filter(({ type }) => type.endsWith("_call"))
      .map(({ type, name, arguments: args }) => [
        name ?? type.replace("_call", ""),
        type === "function_call" ? JSON.parse(args) : expect.anything(),
      ]),
  };
}

describe.skipIf(!dataDir)("recorded exchanges give the same when wrapped, and are captured", () => {
  it("on Chat Completions", async () => {
    const call = (client, { request }) => client.chat.completions.create(request);
    expect(await replayCaptured(chat, exchangesOf("chat"), call, chatAnswer)).toEqual({
      replies: 100,
      streams: 8,
      withoutAnswer: 2,
      toolCalls: 37,
    });
  });

  it("on Responses", async () => {
    const call = (client, { request }) => client.responses.create(request);
    const counts = await replayCaptured(responses, exchangesOf("responses"), call, responsesAnswer);
    expect(counts).toEqual({ replies: 118, streams: 19, withoutAnswer: 5, toolCalls: 61 });
  });
});
