import { type Spotcheck, SpotcheckError } from "@spotcheck/core";
import { fieldsOfRun, type RunSpans } from "../spans/group.js";
import { type Content, checkRecorded, continues, outcome, readContent } from "../spans/read-run.js";
import { whyUnreadable } from "../spans/unreadable.js";

/** Hands one run's spans to Spotcheck. Their prompts are parsed only if the run is sampled. */
export function observeSpans(
  capture: Spotcheck["capture"],
  spans: RunSpans,
  fallbackName: string | undefined,
): void {
  const fields = fieldsOfRun(spans, fallbackName);
  let asksForTools: boolean;
  try {
    checkRecorded(spans);
    asksForTools = continues(spans);
  } catch (error) {
    const { cause, reason } = whyUnreadable(error);
    capture.refuse(fields, cause, reason);
    return;
  }
  let content: Content | undefined;
  const call = capture.begin(fields, () => {
    try {
      content = readContent(spans);
    } catch (error) {
      throw new SpotcheckError("invalid-run", whyUnreadable(error).reason);
    }
    return { messages: content.messages, tools: content.tools, context: content.context };
  });
  call.end({
    ...outcome(spans),
    response: content?.response,
    usage: content?.usage,
    agentModel: content?.agentModel,
    subAgents: content?.subAgents,
    continues: asksForTools,
  });
}
