import type { Json, JsonObject } from "../../contracts/json.js";
import { asText, firstText, isPresent } from "./fields.js";
import { jsonIn } from "./json-text.js";

type Field = Json | undefined;
type Block = Record<string, Json>;

interface Call extends Block {
  id: string;
  name: string;
  arguments: string;
}

/** A response that is being put together from a stream's chunks. */
export class Draft {
  readonly #messages: Json[] = [];
  readonly #calls = new Map<Field, Call>();
  #blocks: Block[] | undefined;
  usage: Field;
  /** What the reader passed over. It stays in the response, where a call in it is noticed. */
  readonly unread: Json[] = [];

  /** Adds a block that came whole, in any reader's shape. */
  block(block: JsonObject): void {
    if (!this.#blocks) {
      this.#blocks = [];
      this.#messages.push({ role: "assistant", parts: this.#blocks });
    }
    this.#blocks.push(block);
  }

  text(type: "text" | "reasoning", delta: Field): void {
    if (typeof delta !== "string" || delta === "") return;
    const last = this.#blocks?.at(-1);
    if (last?.type === type && typeof last.delta === "boolean") last.content += delta;
    else this.block({ type, content: delta, delta: true });
  }

  /** Adds to the call under `key`. Some servers give every call one key, and some no id either. */
  call(key: Field, id: Field, name: Field, written: Field): void {
    let call = this.#calls.get(key);
    const isOpening = typeof written !== "string" || /^(\{|$)/.test(written);
    const isNext =
      firstText(id) && call?.id
        ? id !== call.id
        : firstText(name) && call?.name && isOpening && jsonIn(call.arguments) !== undefined;
    if (!call || isNext) {
      call = { type: "tool_call", id: "", name: "", arguments: "" };
      this.#calls.set(key, call);
      this.block(call);
    }
    call.id ||= firstText(id) ?? "";
    call.name ||= firstText(name) ?? "";
    if (isPresent(written)) call.arguments += asText(written);
  }

  /** What follows is the model's next step. */
  endStep(): void {
    this.#blocks = undefined;
    this.#calls.clear();
  }

  /** Adds a message that came whole. */
  message(message: Json): void {
    this.endStep();
    this.#messages.push(message);
  }

  response(): JsonObject {
    return { responseMessages: this.#messages, usage: this.usage ?? null, chunks: this.unread };
  }
}
