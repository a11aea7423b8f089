// Models get shut down. To move the examples on, change this list, and then the files that it flags.
import { execFileSync } from "node:child_process";
import { prices } from "@spotcheck/prices";
import { expect, it } from "vitest";

const EXAMPLE_MODELS = {
  openai: "gpt-6-luna",
  anthropic: "claude-haiku-5-5",
  google: "gemini-3.5-flash",
};

/** A name in quotes, after `provider:` or `provider/`, or after `--model`. */
const NAMED = String.raw`(["'\x60:/]|--model )\K(gpt-\d|claude-[a-z]+-\d|gemini-\d)[\w.-]*\w`;
const SHOWN = ["*.md", "examples", "packages/*/src/*", "scripts", ":!*.test.ts", ":!.changeset"];
/** The benchmark's figures name the models that they were measured on. */
const MEASURED = ":!bench";

it.each(Object.entries(EXAMPLE_MODELS))("the price list has %s:%s", (provider, modelId) => {
  const usage = { inputTokens: 1000, outputTokens: 100 };
  expect(prices().costUsd({ provider, modelId }, usage)).toBeGreaterThan(0);
});

it("docs, examples and messages name no other model", () => {
  const found = execFileSync(
    "git",
    ["grep", "--no-index", "--exclude-standard", "-noP", NAMED, "--", ...SHOWN, MEASURED],
    {
      cwd: new URL("..", import.meta.url),
      encoding: "utf8",
    },
  );
  const isListed = (line) => Object.values(EXAMPLE_MODELS).includes(line.split(":").at(-1));
  expect(
    found
      .trim()
      .split("\n")
      .filter((line) => !isListed(line)),
  ).toEqual([]);
});
