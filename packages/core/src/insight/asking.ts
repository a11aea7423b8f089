import type { z } from "zod";
import type { JsonObject } from "../contracts/json.js";
import { JudgeError } from "../contracts/judge/judge-error.js";
import type { ModelReply } from "../contracts/judge/model.js";

// For the questions to a model that are about many results, and judge no run.

/** Untrusted text for a prompt. Without `<`, it cannot close the tag that it stands in. */
export function asData(text: string, maxChars: number): string {
  return text.slice(0, maxChars).toWellFormed().replaceAll("<", "&lt;");
}

export function objectSchema(properties: JsonObject): JsonObject {
  return {
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

export function listSchema(fields: Record<string, "string" | "integer">): JsonObject {
  const properties = Object.entries(fields).map(([key, type]) => [key, { type }]);
  return { type: "array", items: objectSchema(Object.fromEntries(properties)) };
}

export function readJson<Value>({ text, finish }: ModelReply, schema: z.ZodType<Value>): Value {
  if (finish !== "complete") {
    const fix = finish === "truncated" ? "was cut off. Raise its maxOutputTokens" : "was a refusal";
    throw new JudgeError(finish, `The model's reply ${fix}.`);
  }
  const answer = text.split("</think>").at(-1) as string;
  try {
    return schema.parse(JSON.parse(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1)));
  } catch {
    throw new JudgeError("invalid-reply", "The model's reply is not the JSON that was asked for.", {
      retryable: true,
    });
  }
}
