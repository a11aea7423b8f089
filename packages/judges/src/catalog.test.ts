import { readFileSync } from "node:fs";
import { scriptedModel } from "@spotcheck/core/testing";
import { expect, it } from "vitest";
import * as exported from "./index.js";

const { catalog } = exported;
const factoryOf = (name: string) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

it("makes each judge under its listed name, with a model only if it is a rubric", () => {
  const model = scriptedModel("");
  const plain = catalog.filter(({ create }) => create);
  expect(plain).toHaveLength(8 + 17);
  for (const { name, kind, description, create } of plain) {
    const judge = create?.({ model });
    expect(judge).toMatchObject({ name, description });
    expect(judge?.models).toEqual(kind === "rubric" ? [model] : undefined);
    if (kind === "rubric") expect(create).toThrow("give a model");
  }
});

it("lists every exported judge, and the manual says the same of each", () => {
  const others = [
    "catalog",
    "fromScorer",
    "limit",
    "panel",
    "redactor",
    "renderRun",
    "rubrics",
    "together",
  ];
  const factories = catalog.map(({ name }) => factoryOf(name));
  expect([...factories, ...others].sort()).toEqual(Object.keys(exported).sort());

  const manual = readFileSync(new URL("../../../docs/judges.md", import.meta.url), "utf8");
  for (const { name, description, needs, skips } of catalog) {
    expect(manual).toContain(`| \`${factoryOf(name)}\` | ${description} | ${needs} | ${skips} |`);
  }
});
