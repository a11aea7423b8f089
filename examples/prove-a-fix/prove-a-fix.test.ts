// The whole way: an alert, its cause, a test set, a fix, and an experiment that shows it works.
import { type Alert, type Case, createSpotcheck } from "@spotcheck/core";
import { toolErrors } from "@spotcheck/judges";
import { spotcheckMatchers } from "@spotcheck/vitest";
import { expect, onTestFinished, test } from "vitest";
import { supportAgent } from "../demo/support-agent.ts";

expect.extend(spotcheckMatchers);

/** The agent's steps, without the system prompt and the question that it was given. */
const release = (faulty: boolean) => (given: Pick<Case, "input">) =>
  supportAgent(given.input, { faulty }).slice(2);

test("a broken release is noticed, explained and fixed", async () => {
  const alerts: Alert[] = [];
  const spotcheck = createSpotcheck({
    options: { enabled: true, sampleRate: 1, maxScoresPerHour: 1000 },
    judges: [toolErrors()],
    onAlert: (alert) => alerts.push(alert),
  });
  onTestFinished(() => spotcheck.close());

  for (let n = 0; n < 120; n++) {
    const [input, faulty] = [`Where is my order ${4000 + n}?`, n >= 50];
    spotcheck.observe({
      id: `ticket-${n}`,
      agentName: "support",
      messages: input,
      response: release(faulty)({ input }),
      completedAt: Date.now() - (120 - n) * 1000,
      metadata: { release: faulty ? "1.1" : "1.0" },
    });
  }
  await spotcheck.drain();
  expect(alerts).toMatchObject([{ kind: "low-score", state: "firing" }]);

  const { slices, kinds } = await spotcheck.diagnose({ judge: "tool-errors" });
  expect(slices).toContainEqual(expect.objectContaining({ key: "metadata.release", value: "1.1" }));
  expect(kinds[0]?.name).toBe("find_order: the orders service refused the connection");

  for (const run of kinds[0]?.examples ?? [])
    await spotcheck.promote({ ...run, set: "order-lookup" });
  expect(
    await spotcheck.experiment({ cases: "order-lookup", candidate: release(true) }),
  ).not.toBeBetter();
  expect(
    await spotcheck.experiment({ cases: "order-lookup", candidate: release(false) }),
  ).toBeBetter();
});
