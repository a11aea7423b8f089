import { readFileSync } from "node:fs";
import { scriptedModel } from "@spotcheck/core/testing";
import { expect, it } from "vitest";
import { firstVerdict } from "../../../tests/support/first-verdict.js";
import { fullRun, judged } from "../test/judging.js";
import * as exported from "./index.js";

const { catalog } = exported;
const factoryOf = (name: string) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

it.each(catalog.filter(({ create }) => create))(
  "$name judges under that name, and calls a model only if it is listed as a rubric",
  async ({ name, kind, description, create }) => {
    const model = scriptedModel(({ schema }) => firstVerdict(schema));
    const judge = create({ model });
    const result = await judged(judge, fullRun);
    expect(result.judge).toBe(name);
    expect(result.status).not.toBe("failed");
    expect(judge.description).toBe(description);
    expect(model.requests).toHaveLength(kind === "rubric" ? 1 : 0);
    if (kind === "rubric") expect(create).toThrow("give a model");
  },
);

it("can make by name every exported judge that needs no settings", () => {
  const model = scriptedModel("");
  function nameOf(factory, options) {
    try {
      const judge = factory(options);
      return judge.evaluate && judge.name;
    } catch {
      return undefined;
    }
  }
  const made = Object.values(exported).flatMap(
    (factory) => nameOf(factory, { model }) ?? nameOf(factory, {}) ?? [],
  );
  const listed = catalog.filter(({ create }) => create).map(({ name }) => name);
  expect(listed.sort()).toEqual(made.sort());
});

it("the manual lists the same judges, by their exported names, and says the same of each", () => {
  const manual = readFileSync(new URL("../../../docs/judges.md", import.meta.url), "utf8");
  for (const { name, description, needs, skips } of catalog) {
    expect(exported).toHaveProperty(factoryOf(name));
    expect(manual).toContain(`| \`${factoryOf(name)}\` | ${description} | ${needs} | ${skips} |`);
  }
});
