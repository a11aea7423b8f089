import { byPlainName, plainName } from "../field-map.js";
import { MAX_RECORD_BYTES } from "../json/json-records.js";
import { fieldsOf, isObject } from "../json/parse-json.js";
import { structured } from "../json/structured.js";
import { ownFields, type Reading } from "../run-fields.js";

type Line = Record<string, unknown>;

/** A conversation, with the line on which it starts. */
export type Logged = ({ readonly reading: Reading } | { readonly problem: string }) & {
  readonly line: number;
  readonly bytes: number;
};

interface Conversation {
  readonly line: number;
  readonly first: Line;
  readonly messages: unknown[];
  bytes: number;
  time?: unknown;
}

const CONVERSATION_KEYS = ["conversationid", "sessionid", "threadid", "chatid"];
/** LangChain's messages, and the items of OpenAI Responses, have a type in place of a role. */
const MESSAGE_TYPE = /^(human|ai|system|tool|reasoning|\w+_call(_output|_result)?)$/;
const ZONED_TIME = /^\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-]\d\d:?\d\d)$/;
const LIMIT = `${MAX_RECORD_BYTES / 2 ** 20} MiB`;

function isMessage(value: Line): boolean {
  const { role, type, from, lc, kwargs } = value;
  if (["messages", "input", "response", "output"].some((key) => key in value) && !type)
    return false;
  if (typeof role === "string" || (lc && kwargs) || (from && "value" in value)) return true;
  return typeof type === "string" && MESSAGE_TYPE.test(type);
}

/** The message that a line is, or holds beside the logger's own fields. */
export function messageIn(line: Line): Line | undefined {
  const inner = [line.message, line.payload].find((one) => isObject(one) && isMessage(one));
  if (inner && !("messages" in line)) return inner as Line;
  // A table has every column on every row, under titles in any letter case.
  const keyOf = (key: string): string =>
    /^(role|content|name)$/.test(plainName(key)) ? plainName(key) : key;
  const message = Object.fromEntries(Object.entries(line).map(([key, one]) => [keyOf(key), one]));
  if (!isMessage(message)) return undefined;
  const blocks = structured(message.content);
  const areBlocks =
    Array.isArray(blocks) &&
    /^(text|tool_use|tool_result|thinking)$/.test(`${fieldsOf(blocks[0]).type}`);
  return areBlocks ? { ...message, content: blocks } : message;
}

function conversationIdOf(line: Line): unknown {
  const named = byPlainName(line);
  return CONVERSATION_KEYS.map((key) => named[key]).find((id) => id != null);
}

/** Gathers the lines of one file into a run for each conversation, whose lines may be far apart. */
export class MessageLog {
  /** The one that has been quiet for longest comes first. */
  readonly #open = new Map<string, Conversation>();
  readonly #closed = new Set<string>();
  #bytes = 0;
  #badLine: number | undefined;

  /** Returns the conversations that it lets go of. */
  *add(
    record: Line,
    message: Line,
    { line, bytes, array }: { line: number; bytes: number; array?: number | undefined },
  ): Generator<Logged> {
    const { runid, traceid, tenantid, tenant, timestamp } = byPlainName(record);
    const id = runid ?? conversationIdOf(record) ?? traceid;
    const key = JSON.stringify([tenantid ?? tenant, id, id == null ? array : 0]);
    const open = this.#open.get(key) ?? { line, first: record, messages: [], bytes: 0 };
    this.#open.delete(key);
    this.#open.set(key, open);
    open.messages.push(message);
    open.bytes += bytes;
    if (ZONED_TIME.test(`${timestamp}`)) open.time = timestamp;
    this.#bytes += bytes;
    yield* this.#release(MAX_RECORD_BYTES);
  }

  /** A line that cannot be read may have been a failed tool call in any conversation. */
  noteBadLine(line: number): void {
    this.#badLine ??= line;
  }

  end(): Generator<Logged> {
    return this.#release(-1);
  }

  *#release(keepBytes: number): Generator<Logged> {
    for (const [key, open] of this.#open) {
      if (this.#bytes <= keepBytes) return;
      this.#open.delete(key);
      this.#bytes -= open.bytes;
      const problem = this.#problemOf(key, open);
      if (keepBytes > 0) this.#closed.add(key);
      const origin = { line: open.line, bytes: open.bytes };
      yield problem ? { ...origin, problem } : { ...origin, reading: readingOf(open) };
    }
  }

  #problemOf(key: string, { bytes }: Conversation): string | undefined {
    if (bytes > MAX_RECORD_BYTES) return `the conversation is larger than the limit of ${LIMIT}`;
    if (this.#closed.has(key)) {
      return `the conversation began over ${LIMIT} earlier, and that part was taken for all of it. Sort the file by conversation`;
    }
    return this.#badLine === undefined
      ? undefined
      : `the conversation is not judged, since line ${this.#badLine} may be a part of it. Mend or remove that line`;
  }
}

function readingOf({ first, messages, time }: Conversation): Reading {
  const { agentName, tenantId } = ownFields(first);
  const { runid: id } = byPlainName(first);
  const conversationId = conversationIdOf(first);
  const fields = { id, agentName, tenantId, conversationId, completedAt: time, messages };
  return { format: "a message on each line", record: first, fields };
}
