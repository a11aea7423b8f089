import OpenAI from "openai";
import { LABELS, MODEL, promptFor, QUESTION } from "../workload/question.ts";
import type { Evaluate, Setup } from "./subject.ts";

const schema = {
  type: "object",
  properties: { reason: { type: "string" }, label: { type: "string", enum: LABELS } },
  required: ["reason", "label"],
  additionalProperties: false,
};

/** The floor: one call, and a look at its reply. */
export function evaluator({ baseURL }: Setup): Evaluate {
  const client = new OpenAI({ baseURL, apiKey: "none" });
  return async ({ messages, response }) => {
    const { choices } = await client.chat.completions.create({
      model: MODEL,
      messages: [
        { role: "system", content: QUESTION },
        { role: "user", content: promptFor(messages, response) },
      ],
      response_format: {
        type: "json_schema",
        json_schema: { name: "reply", schema, strict: true },
      },
    });
    return JSON.parse(choices[0]?.message.content ?? "").label === "pass";
  };
}
