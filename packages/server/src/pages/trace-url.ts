import { type RecordedRun, SpotcheckError } from "@spotcheck/core";

export type TraceLink = (run: RecordedRun) => string | undefined;

const PLACEHOLDER = /\{(traceId|spanId)\}/g;

/** Checks a template such as `https://jaeger.example.com/trace/{traceId}`, and gives its links. */
export function traceLink(template: string): TraceLink {
  const hasFixedHost = /^https?:\/\/[^\s/\\?#{}@]+[/?#]/i.test(template);
  if (!hasFixedHost || !URL.canParse(template) || !template.includes("{traceId}")) {
    throw new SpotcheckError(
      "invalid-config",
      "The trace URL must begin with http:// or https:// and a host, and have {traceId} after it, as in https://jaeger.example.com/trace/{traceId}.",
    );
  }
  return ({ traceId, spanId = "" }) => {
    // A browser would read an id of dots as a step up in the path.
    if (traceId === undefined || [traceId, spanId].some((id) => /^\.\.?$/.test(id)))
      return undefined;
    const ids = { traceId, spanId };
    return template.replace(PLACEHOLDER, (_, name: keyof typeof ids) =>
      encodeURIComponent(ids[name].toWellFormed()),
    );
  };
}
