import { AsyncLocalStorage } from "node:async_hooks";
import type { Spotcheck } from "../contracts/api.js";
import type { Call, CallInput, CaptureSink, Scope, WrapOptions } from "../contracts/capture.js";
import { fate } from "../contracts/decision.js";
import { kindOf, SpotcheckError } from "../contracts/errors.js";
import { DEFAULT_TENANT } from "../contracts/run.js";
import type { Needs } from "../host/runtime.js";
import type { Entrance } from "../intake/admission/entrance.js";
import { isName } from "../intake/gates/gates.js";
import { insideJudge } from "../intake/gates/self-judging.js";
import { CapturedRun } from "./captured-run.js";
import {
  activeRun,
  type Context,
  enter,
  enterSubAgent,
  inForce,
  isNested,
  isOtherTenant,
  promiseKey,
  takeFields,
} from "./context.js";
import { type Follower, followOutput } from "./follow-output.js";
import type { Work } from "./work.js";
import { outputFollower } from "./wrapped-output.js";

const IGNORED: Call = { recording: false, end() {}, inTool: (_id, tool) => tool() };

const WRONG_TENANT = fate(
  "invalid",
  "A scope inside the wrapped function names a tenant, but the function's own run has none. Put the scope around the call, or use wrap's scope option.",
  "tenant",
);

const LOST_SUB_AGENTS =
  "An agent stopped for an approval or a tool of yours, so the steps of its sub-agents until then are not judged. Put one scope around that call and the one that goes on.";

interface Diversion {
  readonly context: Context | undefined;
  readonly take: Parameters<CaptureSink["divert"]>[0];
}

/** The ways to observe a run while it happens. */
export function createCapturing(
  runtime: Needs<"options" | "clock" | "report">,
  entrance: Entrance,
): Pick<Spotcheck, "wrap" | "scope" | "annotate" | "capture"> {
  const contexts = new AsyncLocalStorage<Context>();
  const current = (): Context | undefined => inForce(contexts.getStore());
  const diversions = new AsyncLocalStorage<Diversion>();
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
        onEnd(status, returned, error) {
          if (context.ended) return;
          context.ended = true;
          guarded(() => hooks.onEnd?.(status, returned));
          context.run?.endBody(status, error, context.sub?.work);
        },
      },
      fault,
    );
  }

  /** Undefined when the new scope or agent only adds to the run around it. */
  function open(own: Scope, wrapped: boolean): Context | undefined {
    const outer = current();
    const run = activeRun(outer);
    if (run && isNested(outer, own)) {
      const { agentName } = own;
      const parent = outer?.sub?.work;
      if (!agentName || agentName === (parent ?? run.fields).agentName) return undefined;
      return enterSubAgent(outer, run, run.beginSubAgent({ agentName }, parent));
    }
    // That run would file this tenant's answer under the default one, past its cap and erasure.
    if (run && outer?.wrapped && run.fields.tenantId === undefined && isOtherTenant(run, own)) {
      run.refuse(WRONG_TENANT);
    }
    return enter(outer, own, wrapped);
  }

  function startRun(context: Context, defaults: Parameters<typeof takeFields>[1]): CapturedRun {
    const run = new CapturedRun(runtime, entrance, takeFields(context, defaults));
    for (const note of context.notes) run.annotate(note);
    return run;
  }

  const annotate: Spotcheck["annotate"] = (annotation = {}) =>
    guarded(() => {
      const context = current();
      if (!context) return undefined;
      if (!context.run) {
        context.notes.push({ ...annotation });
        return promiseKey(context);
      }
      context.run.annotate(annotation);
      const { tenantId = DEFAULT_TENANT, id } = context.run.fields;
      return { tenantId, runId: id };
    });

  const scope: Spotcheck["scope"] = (fields, body) => {
    const context = runtime.options.enabled && guarded(() => open(fields, false));
    return context ? follow(context, body) : body();
  };

  function startWrapped<Args extends unknown[], Output>(
    { agentName, id, scope, input }: WrapOptions<Args, Output>,
    args: Args,
  ): Context | undefined {
    if (!runtime.options.enabled) return void entrance.count({ agentName }, "disabled");
    try {
      const context = open(
        { agentName, ...scope?.(...args), ...(id && { id: id(...args) }) },
        true,
      );
      if (!context) return undefined;
      context.run ??= startRun(context, { agentName });
      context.run.setInput(() => (input ? input(...args) : args[0]), context.sub?.work);
      return context;
    } catch (error) {
      fault(error);
      return void entrance.count({ agentName }, "invalid:capture");
    }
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
      const context = startWrapped(options, args);
      if (!context?.run) return body();
      return follow(context, body, outputFollower(context.run, options.output, context.sub?.work));
    };
    // Frameworks read these, for routes' names and to tell error handlers apart.
    return Object.defineProperties(wrapped, {
      name: { value: agent.name },
      length: { value: agent.length },
    });
  };

  function beginIn(run: CapturedRun, input: () => CallInput, parent?: Work): Call {
    return {
      ...run.beginCall(input, parent),
      inTool(toolCallId, tool) {
        const work = run.beginSubAgent({ toolCallId }, parent);
        return contexts.run(enterSubAgent(current(), run, work), tool);
      },
    };
  }

  function begin(...[defaults, input]: Parameters<CaptureSink["begin"]>): Call {
    if (insideJudge()) return IGNORED;
    const diversion = diversions.getStore();
    const taken = diversion?.context === contexts.getStore() && diversion?.take(defaults, input);
    if (taken) return { ...IGNORED, ...taken };
    const context = current() ?? enter(undefined, {});
    const parent = activeRun(context);
    if (parent) {
      const caller = context.sub && parent.callerIn(context.sub.work, defaults.agentName);
      return beginIn(parent, input, caller);
    }
    if (context.wrapped) {
      // An afterthought of an agent that has answered, such as a title for the conversation.
      entrance.count(context.scope, "filtered:nested");
      return IGNORED;
    }

    const run = startRun(context, defaults);
    const call = beginIn(run, input);
    if (current() && !context.ended) {
      context.run = run;
      return call;
    }
    return {
      ...call,
      end(output) {
        if (output.continues) {
          run.discard();
          if (run.hasSubAgents || output.subAgents?.length) {
            capture.refuse(run.fields, "lost-sub-agents", LOST_SUB_AGENTS);
          }
        }
        call.end(output);
        run.endBody("completed");
      },
    };
  }

  const capture: CaptureSink = {
    begin(defaults, input) {
      const call = guarded(() => begin(defaults, input)) ?? IGNORED;
      return { ...call, end: (output) => guarded(() => call.end(output)) };
    },
    divert(take) {
      if (!runtime.options.enabled) return;
      guarded(() => diversions.enterWith({ context: contexts.getStore(), take }));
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

  return { wrap, scope, annotate, capture };
}
