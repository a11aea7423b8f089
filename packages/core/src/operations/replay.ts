import type { Json, JsonObject } from "../contracts/json.js";
import { isRecord } from "../contracts/json.js";
import type { Message } from "../contracts/messages.js";
import { textOf } from "../intake/run/text.js";
import { pairToolCalls, withError } from "../intake/run/tool-calls.js";

/** A call with a new id that every provider takes, and its result as text. */
export interface ReplayedCall {
  readonly id: string;
  readonly name: string;
  readonly input: JsonObject;
  readonly output: string;
  readonly isError: boolean;
}

/** Messages as every provider's API will take them: none empty, and no call without its result. */
export interface Replay {
  readonly system: string | undefined;
  readonly turns: readonly {
    readonly role: "user" | "assistant";
    readonly text: string;
    readonly calls: readonly ReplayedCall[];
  }[];
}

const asText = (value: Json): string => (typeof value === "string" ? value : JSON.stringify(value));

/** Reasoning is left out, as providers take back only their own. An attachment becomes a mention. */
export function replayOf(messages: readonly Message[]): Replay {
  const calls = new Map<unknown, ReplayedCall>();
  for (const { call, result, error } of pairToolCalls(messages).map(withError)) {
    if (!result) continue;
    calls.set(call, {
      id: `call_${calls.size + 1}`,
      name: call.name,
      input: isRecord(call.arguments) ? (call.arguments as JsonObject) : { input: call.arguments },
      output: asText(result.response),
      isError: error !== undefined,
    });
  }
  const system = messages.filter(({ role }) => role === "system").map(textOf);
  const turns = messages.flatMap((message) => {
    const { role, parts } = message;
    if (role !== "user" && role !== "assistant") return [];
    const mentions = parts.flatMap((part) =>
      part.type === "media" ? `[${part.modality}${part.source ? `: ${part.source}` : ""}]` : [],
    );
    const text = [textOf(message), ...mentions].filter((piece) => piece.trim() !== "").join("\n");
    const own = parts.flatMap((part) => calls.get(part) ?? []);
    return text === "" && own.length === 0 ? [] : { role, text, calls: own };
  });
  return { system: system.join("\n\n") || undefined, turns };
}
