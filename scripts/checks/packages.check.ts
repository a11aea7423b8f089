import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import ts from "typescript5";
import { beforeAll, describe, expect, test } from "vitest";
import { PACKAGES, type Package, ROOT } from "../workspace.ts";
import { Folder } from "./support/folder.ts";
import { suiteDir } from "./support/suite-dir.ts";
import { COMPILERS, typeErrors } from "./support/typescript.ts";
import { runReadmeExample, useCommand, useModelFlag } from "./support/uses.ts";

const SDKS = {
  anthropic: "@anthropic-ai/sdk",
  ollama: "ollama",
  openai: "openai",
  "ai-sdk": "ai",
  langchain: "@langchain/core",
};
const DRIVERS = ["better-sqlite3", "pg"];

const scratch = suiteDir();
const tarball = (id: string) => join(scratch, `spotcheck-${id}.tgz`);
const tools = new Folder(scratch, 24);
const tool = (name: string, ...args: string[]) =>
  tools.run(join(ROOT, "node_modules/.bin", name), args);

beforeAll(() => void execFileSync(join(ROOT, "scripts/tarballs"), [scratch], { stdio: "pipe" }));

/** The packages that the code and the types in a folder import. */
function importedPackages(directory: string): string[] {
  const specifiers = readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.(js|d\.ts)$/.test(file))
    .flatMap((file) => ts.preProcessFile(readFileSync(join(directory, file), "utf8")).importedFiles)
    .map(({ fileName }) => fileName)
    .filter((specifier) => !/^[.#]/.test(specifier) && !isBuiltin(specifier));
  return [...new Set(specifiers.map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)?.[0] ?? name))];
}

describe.each(PACKAGES)("the tarball of $id", ({ id, directory, manifest, entryPoints }) => {
  test("holds its build, its README and the licence, and no tests", async () => {
    const listing = await tools.run("tar", ["-tzf", tarball(id)]);
    const files = listing.trim().replaceAll("package/", "").split("\n");
    const others = files.filter((file) => !file.startsWith("dist/"));
    expect(others.sort()).toEqual(["LICENSE", "README.md", "package.json"]);
    expect(files.filter((file) => /\.test\.|\/(test|fixtures)\//.test(file))).toEqual([]);
  });

  test("passes publint", () => tool("publint", "run", "--strict", tarball(id)));

  // Node's own require() loads ES modules, which the node16 profile does not know of.
  test.runIf(entryPoints.length > 0)("passes arethetypeswrong", () =>
    tool("attw", tarball(id), "--profile", "esm-only", "--no-definitely-typed"),
  );

  test("imports only what it declares, and no adapter", () => {
    const imported = importedPackages(join(directory, "dist"));
    const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
    expect(imported.filter((name) => !declared.includes(name))).toEqual([]);
    if (id === "cli") return;
    const ours = imported.filter((name) => name.startsWith("@spotcheck/"));
    // The server reads spans with the same code as the command.
    const traces = id === "server" ? ["@spotcheck/otel"] : [];
    expect(ours.sort()).toEqual(id === "core" ? [] : ["@spotcheck/core", ...traces]);
  });
});

test.for(Object.entries(SDKS))("core with %s installs one SDK and no driver", async ([id, sdk]) => {
  const project = new Folder(join(scratch, `only-${id}`), 24);
  await project.install(tarball("core"), tarball(id));
  const heavy = [...Object.values(SDKS), "@openai/agents", ...DRIVERS];
  expect(project.installed().filter((name) => heavy.includes(name))).toEqual([sdk]);
  await project.run("node", ["--eval", `require("@spotcheck/${id}")`]);
});

describe.each([20, 24])("an empty project on Node %i", (major) => {
  const project = new Folder(join(scratch, `node${major}`), major);
  const fits = ({ manifest }: Package) =>
    Number.parseInt(manifest.engines.node.slice(2), 10) <= major;
  const packages = PACKAGES.filter(fits);
  const optionalPeers = [
    "@opentelemetry/api",
    ...(major >= 22 ? ["@openai/agents", "vitest@5"] : []),
  ];
  const specifiers = packages
    .flatMap(({ entryPoints }) => entryPoints.map(({ specifier }) => specifier))
    .filter((specifier) => major >= 22 || specifier !== "@spotcheck/openai/agents");

  // Only what the README's example imports, so that nothing else can make up for a missing file.
  beforeAll(() =>
    project.install(
      ...["core", "judges", "sqlite", "anthropic"].map(tarball),
      `@types/node@${major}`,
    ),
  );

  test("the README's example type-checks and runs", () => runReadmeExample(project));

  describe("with every package", () => {
    beforeAll(() => project.install(...packages.map(({ id }) => tarball(id)), ...optionalPeers));

    test("import and require() give the same exports", async () => {
      project.write(
        "load.cjs",
        `const assert = require("node:assert");
        for (const name of ${JSON.stringify(specifiers)}) {
          const required = require(name);
          assert.notDeepStrictEqual(Object.keys(required), [], name);
          import(name).then((imported) => assert.deepStrictEqual({ ...imported }, { ...required }));
        }`,
      );
      await project.run("node", ["load.cjs"]);
    });

    test.for(COMPILERS)("our declarations pass %s without skipLibCheck", (compiler) => {
      const source = specifiers.map((name, index) => `export * as m${index} from "${name}";`);
      const files = ["all.mts", "all.cts"];
      for (const file of files) project.write(file, source.join("\n"));
      const options = { skipLibCheck: false, verbatimModuleSyntax: false };
      const errors = typeErrors(project.path, files, options, compiler);
      expect(errors.filter((error) => !/^node_modules\/(?!@spotcheck\/)/.test(error))).toEqual([]);
    });

    test("run, serve and init work", () => useCommand(project));

    test("--model works", () => useModelFlag(project));
  });
});
