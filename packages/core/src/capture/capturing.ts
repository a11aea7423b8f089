import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { Spotcheck } from "../api.js";
import { kindOf, SpotcheckError } from "../errors.js";
import { isName } from "../gates/gates.js";
import { insideJudge } from "../gates/self-judging.js";
import { fate } from "../intake/decision.js";
import type { Entrance } from "../intake/entrance.js";
import { isRecord, withoutUndefined } from "../json.js";
import type { Runtime } from "../runtime.js";
import type { Call, CaptureSink, Scope, WrapOptions } from "./capture.js";
import { CapturedRun, type Fields } from "./captured-run.js";
import { Chunks } from "./chunks.js";
import { type Follower, followOutput } from "./follow-output.js";

const IGNORED: Call = { recording: false, end() {} };

/** What the code inside one `scope` or wrapped call shares. */
interface Context {
  readonly scope: Scope;
  /** How many runs have taken the scope's id. Shared with the contexts that inherit that id. */
  readonly idUses: { count: number };
  /** A scope's run starts at its first model call. */
  run?: CapturedRun;
  ended: boolean;
}

function inherit(outer: Context | undefined, own: Scope): Context {
  const metadata = (outer?.scope.metadata ?? own.metadata) && {
    ...outer?.scope.metadata,
    ...own.metadata,
  };
  return {
    scope: { ...outer?.scope, ...withoutUndefined({ ...own, metadata }) },
    idUses: own.id === undefined && outer ? outer.idUses : { count: 0 },
    ended: false,
  };
}

/** Several agents in turn inside one scope get `id`, `id:2` and so on, so that none is lost. */
function nextId({ scope, idUses }: Context): string {
  if (scope.id === undefined) return randomUUID();
  return ++idUses.count === 1 ? scope.id : `${scope.id}:${idUses.count}`;
}

function fieldsOf(context: Context, defaults: Scope & { agentName: string }): Fields {
  const { scope } = inherit({ ...context, scope: defaults }, context.scope);
  const id = context.scope.id === undefined ? (defaults.id ?? randomUUID()) : nextId(context);
  return { ...scope, id, agentName: scope.agentName ?? defaults.agentName };
}

/** An HTTP response or an AI SDK stream result, which cannot be read without taking it. */
function isHandle(value: unknown): boolean {
  return value instanceof Response || (isRecord(value) && "textStream" in value);
}

function activeRun(context: Context | undefined): CapturedRun | undefined {
  return context?.run?.over ? undefined : context?.run;
}

/** The ways to observe a run while it happens. */
export function createCapturing(
  runtime: Runtime,
  entrance: Entrance,
): Pick<Spotcheck, "wrap" | "scope" | "capture"> {
  const contexts = new AsyncLocalStorage<Context>();
  const hinted = new Set<string>();

  function fault(error: unknown): void {
    const what = error instanceof SpotcheckError ? error.message : `It threw ${kindOf(error)}.`;
    runtime.report(new SpotcheckError("capture-failed", `A run could not be captured. ${what}`));
  }

  function guarded<Value>(work: () => Value): Value | undefined {
    try {
      return work();
    } catch (error) {
      fault(error);
      return undefined;
    }
  }

  function follow<Output>(
    context: Context,
    body: () => Output,
    hooks: Partial<Follower> = {},
  ): Output {
    return followOutput(
      body,
      {
        within: (step) => contexts.run(context, step),
        onChunk: (chunk) => hooks.onChunk?.(chunk),
        onEnd(status, returned) {
          if (context.ended) return;
          context.ended = true;
          hooks.onEnd?.(status, returned);
          context.run?.endBody(status);
        },
      },
      fault,
    );
  }

  const scope: Spotcheck["scope"] = (fields, body) => {
    const outer = contexts.getStore();
    if (activeRun(outer) || !runtime.options.enabled) return body();
    const context = guarded(() => inherit(outer, fields));
    return context ? follow(context, body) : body();
  };

  function startWrapped<Args extends unknown[], Output>(
    options: WrapOptions<Args, Output>,
    args: Args,
  ): Context {
    const { agentName } = options;
    const own = {
      agentName,
      ...options.scope?.(...args),
      ...(options.id && { id: options.id(...args) }),
    };
    const context = inherit(contexts.getStore(), own);
    context.run = new CapturedRun(runtime, entrance, fieldsOf(context, { agentName }));
    context.run.setInput(() => (options.input ? options.input(...args) : args[0]));
    return context;
  }

  const wrap: Spotcheck["wrap"] = (agent, options) => {
    if (typeof agent !== "function" || !isName(options?.agentName)) {
      throw new SpotcheckError("invalid-argument", 'wrap takes a function and { agentName: "…" }.');
    }
    const wrapped = function (
      this: ThisParameterType<typeof agent>,
      ...args: Parameters<typeof agent>
    ): ReturnType<typeof agent> {
      const body = (): ReturnType<typeof agent> => agent.apply(this, args);
      if (activeRun(contexts.getStore())) return body();
      const context = guarded(() => startWrapped(options, args));
      const run = context?.run;
      if (!context || !run) {
        entrance.count({ agentName: options.agentName }, "invalid:capture");
        return body();
      }
      if (!runtime.options.enabled) {
        run.endBody("completed");
        return body();
      }

      const chunks = new Chunks(options.output !== undefined);
      return follow(context, body, {
        onChunk: (chunk) => run.recording && run.hold(chunks.add(chunk)),
        onEnd(status, returned) {
          if (!returned && status !== "completed" && chunks.all.length === 0) return;
          const { output } = options;
          if (output)
            run.setOutput(() => output((returned ? returned.value : chunks.all) as never));
          else if (guarded(() => isHandle(returned?.value))) run.expectCall();
          else run.setOutput(() => (returned ? returned.value : chunks.text()));
        },
      });
    };
    // Frameworks read these, for routes' names and to tell error handlers apart.
    return Object.defineProperties(wrapped, {
      name: { value: agent.name },
      length: { value: agent.length },
    });
  };

  function begin(...[defaults, input]: Parameters<CaptureSink["begin"]>): Call {
    if (insideJudge()) return IGNORED;
    const context = contexts.getStore() ?? inherit(undefined, {});
    const parent = activeRun(context);
    if (parent) return parent.beginCall(input);

    const run = new CapturedRun(runtime, entrance, fieldsOf(context, defaults));
    const call = run.beginCall(input);
    if (contexts.getStore() && !context.ended) {
      context.run = run;
      return call;
    }
    return {
      recording: call.recording,
      end(output) {
        if (output.continues) run.discard();
        call.end(output);
        run.endBody("completed");
      },
    };
  }

  const capture: CaptureSink = {
    begin(defaults, input) {
      const call = guarded(() => begin(defaults, input)) ?? IGNORED;
      return { recording: call.recording, end: (output) => guarded(() => call.end(output)) };
    },
    refuse(fields, cause, hint) {
      if (!runtime.options.enabled) return entrance.count(fields, "disabled");
      if (hinted.has(cause)) return entrance.count(fields, `invalid:${cause}`);
      hinted.add(cause);
      entrance.refuse(fields, fate("invalid", hint, cause));
    },
    fault,
    insideJudge,
  };

  return { wrap, scope, capture };
}
