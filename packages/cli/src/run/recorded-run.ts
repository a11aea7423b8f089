import { createSpotcheck, type RecordedRun, type Run, type SpotcheckConfig } from "@spotcheck/core";

/** Gives a run as it would be stored, after normalising and redaction. */
export async function recordedRun(run: Run, { redact }: SpotcheckConfig): Promise<RecordedRun> {
  let recorded: RecordedRun | undefined;
  const judge = {
    name: "record",
    evaluate(_inputs: unknown, context: { run: RecordedRun }) {
      recorded = context.run;
      return { skip: "" };
    },
  };
  await createSpotcheck({ redact, worker: false, judges: [judge] }).evaluate(run);
  return recorded as RecordedRun;
}
