import { createSpotcheck } from "@spotcheck/core";
import { expect, it } from "vitest";
import { spotcheckMatchers } from "./index.js";

expect.extend(spotcheckMatchers);

const polite = {
  name: "polite",
  evaluate({ modelResponse: { text } }) {
    if (text === "") return { skip: "No text" };
    return text.includes("please")
      ? { score: 100 }
      : { score: 0, label: "curt", reason: `\x1b[2JSaid "${text}"` };
  },
};
const cases = Array.from({ length: 8 }, () => ({ messages: "Hi", response: "Wait, please." }));
const trying = (candidate) =>
  createSpotcheck({ judges: [polite] }).experiment({ cases, candidate });

it("a run that fails a judge shows its reason, as text", async () => {
  await expect({ messages: "Hi", response: "Wait, please." }).toPassJudge(polite);
  await expect(expect({ messages: "Hi", response: "Wait." }).toPassJudge(polite)).rejects.toThrow(
    'Expected at least 60 from polite, but it scored 0 (curt):  [2JSaid "Wait."',
  );
});

it("a run with no score satisfies neither the matcher nor its negation", async () => {
  const run = { messages: "Hi", response: "" };
  await expect(expect(run).toPassJudge(polite)).rejects.toThrow("It skipped: No text");
  await expect(expect(run).not.toPassJudge(polite)).rejects.toThrow("It skipped");
});

it("a worse experiment shows the broken cases, and silence is a failure", async () => {
  const [same, worse, silent] = await Promise.all(
    ["Go, please.", "Go.", ""].map((text) => trying(() => text)),
  );
  expect(same).toBeNoWorse();
  expect(same).not.toBeBetter();
  expect(() => expect(worse).toBeNoWorse()).toThrow(
    /polite is worse: 100 to 0, 0 fixed and 8 broken of 8, p = 0.0078.\n {2}case-1: 0 \(curt\).*Said "Go."/,
  );
  expect(() => expect(silent).toBeNoWorse()).toThrow("The agent gave no answer");
});

it("an experiment that left most of the candidate's answers unscored never passes", async () => {
  const shy = {
    name: "shy",
    evaluate: ({ modelResponse: { text } }) =>
      text === "?" ? { skip: "Unclear" } : { score: 100 },
  };
  const tried = (candidate) => createSpotcheck({ judges: [shy] }).experiment({ cases, candidate });
  const [few, none] = [
    await tried(({ id }) => (id === "case-1" ? "Yes" : "?")),
    await tried(() => "?"),
  ];
  expect(() => expect(few).toBeNoWorse()).toThrow(/no score on 7 cases .* only 1: Unclear/);
  expect(() => expect(none).not.toBeBetter()).toThrow("no score on 8 cases");
});
