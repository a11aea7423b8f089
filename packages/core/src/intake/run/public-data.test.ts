import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { dataDir } from "../../../../../tests/support/outside.js";
import { recordRun } from "./record.js";
import { snapshotRun } from "./snapshot.js";
import { textOf } from "./text.js";
import { toRun } from "./to-run.js";
import { pairToolCalls, toolCalls } from "./tool-calls.js";

const read = (path) => readFileSync(`${dataDir}/${path}`, "utf8");
const record = (run) => recordRun(snapshotRun({ id: "r", agentName: "a", ...run }).run, 0);
const squeeze = (text) => text.replace(/\s/g, "");

describe.skipIf(!dataDir)("tau-bench", () => {
  it("gives the known figures, and each call the result that follows it", () => {
    const rows = JSON.parse(read("tau-bench/gpt-4o-airline.json"));
    const runs = rows.map((row) => record({ ...row, messages: row.traj }));
    const pairs = runs.map(toolCalls);
    expect(pairs.flat()).toHaveLength(1164);
    expect(pairs.filter((run) => run.length > 0)).toHaveLength(182);
    expect(
      pairs.filter((run) => run.some(({ result }) => result.response.startsWith("Error"))),
    ).toHaveLength(36);
    expect(runs.filter(({ followUp }) => followUp.length > 0)).toHaveLength(149);
    expect(pairs.flat().map(({ call, result }) => [call.name, result.response])).toEqual(
      rows.flatMap(({ traj }) =>
        traj.filter(({ role }) => role === "tool").map(({ name, content }) => [name, content]),
      ),
    );
    expect(runs.map((run) => record(toRun(run)))).toEqual(runs);
  });
});

/** The text and the ids of the client's tool calls, read the way that each API documents. */
function expected(body) {
  const message = body.choices?.[0].message ?? body.message;
  if (message)
    return {
      text: (message.content ?? "").replace(/^<think>.*<\/think>/s, ""),
      ids: (message.tool_calls ?? []).map(({ id }) => id),
    };
  const items = body.output ?? body.content;
  const blocks = body.output
    ? items.filter(({ type }) => type === "message").flatMap(({ content }) => content)
    : items;
  return {
    text: blocks.map((block) => block.text ?? "").join(""),
    ids: items
      .filter(({ type }) => /^(function_call|tool_use)$/.test(type))
      .map((call) => call.call_id ?? call.id),
  };
}

describe.skipIf(!dataDir)("recorded exchanges", () => {
  it.each([
    "openinference/ollama-native",
    "pydantic-ai/anthropic-messages",
    "pydantic-ai/ollama-openai-compat",
    "pydantic-ai/openai-chat",
    "pydantic-ai/openai-responses",
    "pydantic-ai/other-openai-compat",
  ])("reads every request and whole response of %s", (file) => {
    let responses = 0;
    for (const line of read(`exchanges/${file}.jsonl`).trim().split("\n")) {
      const { request, status, json, source } = JSON.parse(line);
      const response = status === 200 ? json : undefined;
      const run = record({ messages: request, tools: request.tools, response });
      expect(record(toRun(run)), source).toEqual(run);
      expect(run.tools?.length).toBe(request.tools?.length);
      if (!response) continue;
      responses++;
      const { messages } = run.inputs.modelResponse;
      const { text, ids } = expected(response);
      expect(squeeze(messages.map(textOf).join("")), source).toBe(squeeze(text));
      expect(
        pairToolCalls(messages)
          .filter(({ result }) => !result)
          .map(({ call }) => call.id ?? ""),
        source,
      ).toEqual(ids);
      expect(run.usage !== undefined, source).toBe(Boolean(response.usage ?? response.eval_count));
    }
    expect(responses).toBeGreaterThan(0);
  });
});
