// Installs the last commit, so changes that are not committed are not checked.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { postgresBin } from "../../tests/support/outside.ts";
import { ENTRY_POINTS, PACKAGES, ROOT, readManifest } from "../workspace.ts";
import { Folder } from "./support/folder.ts";
import { suiteDir } from "./support/suite-dir.ts";
import { judgeRuns, scriptedAnthropic, useCommand, useModelFlag } from "./support/uses.ts";

const scratch = suiteDir();

/** These need a peer that only the user can supply. */
const NEED_PEERS = ["@spotcheck/ai-sdk", "@spotcheck/openai/agents", "@spotcheck/otel"];

const CONFIG = `
${ENTRY_POINTS.filter(({ specifier }) => !NEED_PEERS.includes(specifier))
  .map(({ specifier }) => `import "${specifier}";`)
  .join("\n")}
import { anthropicModel } from "@spotcheck/anthropic";
import { SpotcheckError } from "@spotcheck/core";
import { taskCompletion } from "@spotcheck/judges";

// jiti hands the file the command's own core. An adapter must throw that same core's errors.
let thrown: unknown;
try {
  anthropicModel({ model: "" });
} catch (error) {
  thrown = error;
}
if (Object.getPrototypeOf(thrown) !== SpotcheckError.prototype) throw new Error("Two cores.");

export default { judges: [taskCompletion({ model: anthropicModel({ model: "claude-haiku-5-5" }) })] };
`;

test("the root package asks for the same versions as the packages in its bundle", () => {
  const wanted = PACKAGES.flatMap(({ manifest }) =>
    Object.entries({ ...manifest.dependencies, ...manifest.peerDependencies }),
  );
  expect(Object.fromEntries(wanted)).toMatchObject(readManifest(ROOT).dependencies ?? {});
});

describe.each([20, 24])("npm install git+file://… on Node %i", (major) => {
  const project = new Folder(join(scratch, `node${major}`), major);
  beforeAll(async () => {
    const commit = await project.run("git", ["-C", ROOT, "rev-parse", "HEAD"]);
    await project.install(`git+${pathToFileURL(ROOT)}#${commit.trim()}`);
  });

  test("run, serve and init work", () => useCommand(project));

  test("--model works", () => useModelFlag(project));

  test("a configuration file imports the command's own packages", async () => {
    project.write("model.config.ts", CONFIG);
    const flags = "--db own.db --config model.config.ts --sample-rate 1".split(" ");
    const rows = await judgeRuns(project, flags, (await scriptedAnthropic()).env);
    expect(rows["task-completion"]).toMatchObject({ scored: 2, failed: 0 });
  });

  test.runIf(major >= 22 && postgresBin)(
    "--db takes a PostgreSQL URL",
    async ({ onTestFinished }) => {
      const postgres = (action: string) =>
        project.run(join(ROOT, "scripts/postgres"), [action, join(scratch, "postgres")]);
      onTestFinished(async () => void (await postgres("stop")));
      const rows = await judgeRuns(project, ["--db", (await postgres("start")).trim()]);
      expect(rows["empty-response"]).toMatchObject({ scored: 2, mean: 50 });
    },
  );
});
