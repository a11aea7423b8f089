import { withFolder, withMock } from "../harness/fixtures.ts";
import { probe } from "../harness/probe.ts";
import { interleave } from "../harness/repeat.ts";
import { atMost, figures } from "../harness/report.ts";
import { LIBRARIES, LIVE_PEERS } from "../subjects/subject.ts";

const EVALUATIONS = 1000;

export async function cpu(): Promise<void> {
  const samples = await withMock("answer", (baseURL) =>
    interleave(3, ["spotcheck", ...LIBRARIES, ...LIVE_PEERS], (subject) =>
      withFolder(async (folder) => {
        const settings = { subject, baseURL, folder, count: EVALUATIONS };
        const hasAgent = LIVE_PEERS.some((peer) => peer === subject);
        const agentMs = hasAgent ? await probe("cpu", { ...settings, idle: true }) : 0;
        return (await probe("cpu", settings)) - agentMs;
      }),
    ),
  );
  const { spotcheck, openai, voltagent, mastra } = figures(samples, "ms");
  atMost("times a bare call", spotcheck / openai, 1.5);
  atMost("times the best live peer", spotcheck / Math.min(voltagent, mastra), 0.5);
}
