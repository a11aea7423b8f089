import { expect, test } from "vitest";
import { client, gradedRun, world } from "../../test/world.js";
import { createApp } from "../index.js";

test.each([
  [{ traceId: "ab", spanId: "cd" }, "https://traces.example/t/ab?span=cd"],
  [{ traceId: "../x?y#$&" }, "https://traces.example/t/..%2Fx%3Fy%23%24%26?span="],
  [{ traceId: ".." }, undefined],
  [{}, undefined],
])("a run with %j links to %s", async (ids, link) => {
  const { spotcheck, feed } = world();
  await feed([gradedRun("r", 1, ids)]);
  const traceUrl = "https://traces.example/t/{traceId}?span={spanId}";
  const api = client(
    createApp({ spotcheck, traceUrl, authorize: () => ({ tenantId: "default" }) }),
  );
  expect((await api.get("/api/run?runId=r")).json.traceUrl).toBe(link);
});

test.each([
  "javascript:alert('{traceId}')",
  "/trace/{traceId}",
  "https://{traceId}.example/",
  "https://traces.example{traceId}",
  "https://user:secret@traces.example/{traceId}",
  "https://traces.example/trace",
])("%s is refused at the start", (traceUrl) => {
  expect(() => createApp({ spotcheck: world().spotcheck, traceUrl })).toThrow(/The trace URL must/);
});
