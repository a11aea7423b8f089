import { z } from "zod";
import { SpotcheckError } from "../../contracts/errors.js";
import { isRecord, withoutUndefined } from "../../contracts/json.js";
import {
  type JudgeModel,
  type ModelReply,
  type ModelRequest,
  modelName,
} from "../../contracts/judge/model.js";
import { ModelError } from "../../contracts/judge/model-error.js";
import type { Usage } from "../../contracts/run.js";
import type { Failure } from "./failure.js";
import { type Fixes, toModelError } from "./to-model-error.js";

/** A reply as read from a body that may be anything. `httpModel` checks it. */
export interface UncheckedReply {
  readonly text: unknown;
  readonly finish: ModelReply["finish"];
  /** Left out of the reply unless both `inputTokens` and `outputTokens` are counts. */
  readonly usage?: { readonly [Key in keyof Usage]?: unknown } | undefined;
}

/** What is particular to one provider. */
export interface HttpModelSpec<Body> extends Omit<JudgeModel, "generate"> {
  /** Sends one request, with no retry. To fail, throw a `Failure` or what `describe` can read. */
  send(request: ModelRequest, signal: AbortSignal): Promise<Body>;
  /** Finds the reply. If it throws or gives no text, the body was not the provider's. */
  read(body: Body): UncheckedReply | undefined;
  /** Reads what `send` threw, where that lacks the fields of a `Failure`. */
  describe?(error: unknown): Failure | undefined;
  /** Keys that must not appear in error messages. */
  secrets?(): readonly (string | null | undefined)[];
  /** Advice for each kind of error, in place of the general advice. */
  fixes?: Fixes | undefined;
}

/** A `JudgeModel` whose errors are classified and hold no key or prompt. */
export function httpModel<Body>(spec: HttpModelSpec<Body>): JudgeModel {
  const { send, read, describe, secrets, fixes, ...fields } = spec;
  checkFields(fields);
  const name = modelName(fields);
  const hasSettings = Object.keys(fields.settings ?? {}).length > 0;

  function explain(error: unknown, request: ModelRequest): ModelError {
    if (error instanceof ModelError) return error as ModelError;
    if (error instanceof SyntaxError) return notAReply(name);
    const keys = (secrets?.() ?? []).map((key) => key?.trim() ?? "").filter(isLongEnough);
    const failure = describe?.(error) ?? readFailure(error);
    return toModelError(failure, { name, request, secrets: keys, fixes });
  }

  return {
    ...withoutUndefined({ ...fields, settings: hasSettings ? fields.settings : undefined }),
    async generate(request, { signal }) {
      signal.throwIfAborted();
      let body: Body;
      try {
        body = await send(request, signal);
      } catch (error) {
        signal.throwIfAborted();
        throw explain(error, request);
      }
      try {
        return checkReply(read(body));
      } catch (error) {
        throw error instanceof ModelError ? error : notAReply(name);
      }
    },
  };
}

/** Local servers are given keys such as "x", and hiding those would garble every message. */
function isLongEnough(key: string): boolean {
  return key.length >= 8;
}

function notAReply(name: string): ModelError {
  const message = `${name} answered with something that is not a model's reply. Check the base URL, and any proxy on the way.`;
  return new ModelError("unavailable", message);
}

function checkFields(fields: Omit<JudgeModel, "generate">): void {
  const refuse = (problem: string): never => {
    throw new SpotcheckError("invalid-config", `The ${fields.provider} model: ${problem}.`);
  };
  if (typeof fields.modelId !== "string" || fields.modelId.trim() === "") {
    refuse("model must be the name of a model");
  }
  for (const key of ["maxOutputTokens", "concurrency", "maxPromptChars"] as const) {
    const value = fields[key];
    if (value === undefined && key !== "maxOutputTokens") continue;
    if (!isCount(value) || value === 0) refuse(`${key} must be a whole number above 0`);
  }
  if (!z.json().optional().safeParse(fields.settings).success) refuse("settings must be JSON");
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function checkReply(reply: UncheckedReply | undefined): ModelReply {
  if (typeof reply?.text !== "string") throw new TypeError("The reply has no text.");
  const { text, finish } = reply;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = reply.usage ?? {};
  // No request is zero tokens long: that is how some servers say that they did not count.
  if (!isCount(inputTokens) || !isCount(outputTokens) || inputTokens === 0) return { text, finish };
  const usage = {
    inputTokens,
    outputTokens,
    ...(isCount(cacheReadTokens) && cacheReadTokens > 0 && { cacheReadTokens }),
    ...(isCount(cacheWriteTokens) && cacheWriteTokens > 0 && { cacheWriteTokens }),
  };
  return { text, finish, usage };
}

function readFailure(error: unknown): Failure {
  if (!isRecord(error)) return {};
  const status = typeof error.status === "number" ? error.status : undefined;
  // "fetch failed" says nothing. What went wrong with the connection is in its innermost cause.
  let source = error;
  for (let depth = 0; !status && depth < 4 && isRecord(source.cause); depth++) {
    source = source.cause;
  }
  return {
    status,
    headers: error.headers as Failure["headers"],
    code: typeof source.code === "string" ? source.code : undefined,
    message: typeof source.message === "string" ? source.message : undefined,
  };
}
