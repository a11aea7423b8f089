import {
  createSpotcheck,
  defineJudge,
  type RecordedRun,
  type SpotcheckConfig,
} from "@spotcheck/core";
import { onTestFinished } from "vitest";

/** A real Spotcheck that samples every run, and shows the runs as its judges got them. */
export function capturedRuns({ options, judges = [], ...config }: Partial<SpotcheckConfig> = {}) {
  const seen: RecordedRun[] = [];
  const errors: Error[] = [];
  const witness = defineJudge({
    name: "witness",
    evaluate(_inputs, { run }) {
      seen.push(run);
      return { score: 100 };
    },
  });
  const spotcheck = createSpotcheck({
    options: {
      enabled: true,
      sampleRate: 1,
      maxScoresPerHour: 10_000,
      runStatuses: ["completed", "failed", "aborted"],
      ...options,
    },
    judges: [witness, ...judges],
    onError: (error) => errors.push(error),
    ...config,
  });
  onTestFinished(() => spotcheck.close());

  /** The runs that were judged since the last call. */
  async function runs(): Promise<RecordedRun[]> {
    await spotcheck.drain();
    return seen.splice(0);
  }
  return { spotcheck, errors, runs, outlines: async () => (await runs()).map(outline) };
}

/** A run in brief: its status, what was asked, and each part of the response. */
export function outline({ status, inputs }: RecordedRun) {
  const lines = (messages: typeof inputs.messages) =>
    messages.flatMap(({ role, parts }) =>
      parts.map((part) => {
        if (part.type === "tool_call") return `call ${part.name} ${JSON.stringify(part.arguments)}`;
        if (part.type !== "tool_call_response") {
          return `${role}: ${part.type === "text" ? part.content : part.type}`;
        }
        return `${part.isError ? "error" : "result"} ${part.id ?? part.name}: ${part.response}`;
      }),
    );
  return { status, sent: lines(inputs.messages), said: lines(inputs.modelResponse.messages) };
}

/** The text and the tool calls of a run's response. */
export function answerOf({ inputs }: RecordedRun) {
  const parts = inputs.modelResponse.messages.flatMap((message) => message.parts);
  return {
    text: parts.map((part) => (part.type === "text" ? part.content : "")).join(""),
    calls: parts.flatMap((part) =>
      part.type === "tool_call" ? [[part.name, part.arguments]] : [],
    ),
  };
}
