import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../workspace.ts";
import { FOLLOWED } from "./support/follow.ts";
import { readPage } from "./support/markdown.ts";
import { typeErrors } from "./support/typescript.ts";

const LIST = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.md"];
const PAGES = execFileSync("git", LIST, { cwd: ROOT, encoding: "utf8" })
  .split("\0")
  .filter((path) => path && !path.endsWith("CHANGELOG.md") && existsSync(join(ROOT, path)))
  .map((path) => ({ path, ...readPage(join(ROOT, path)) }));

function leadsSomewhere(page: string, link: string): boolean {
  const [file, anchor] = link.split("#").map(decodeURIComponent);
  const target = file ? join(ROOT, dirname(page), file) : join(ROOT, page);
  if (!existsSync(target)) return false;
  return !anchor || !target.endsWith(".md") || readPage(target).anchors.includes(anchor);
}

test("every relative link leads to a file, and to a heading if it names one", () => {
  const broken = PAGES.flatMap(({ path, links }) =>
    links
      .filter((link) => !URL.canParse(link) && !leadsSomewhere(path, link))
      .map((link) => `${path}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("every TypeScript sample type-checks as a module of its own", () => {
  // From here, imports find what the examples depend on.
  const directory = mkdtempSync(join(ROOT, "examples/.samples-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));

  const pages = PAGES.filter(({ path }) => !Object.values(FOLLOWED).includes(path));
  const files = pages.flatMap(({ path, samples }) =>
    samples.map(({ code, line }) => {
      const file = `${path}.${line}.ts`;
      mkdirSync(dirname(join(directory, file)), { recursive: true });
      // Padded, so that an error has the line number of the page.
      writeFileSync(join(directory, file), "\n".repeat(line - 1) + code);
      return file;
    }),
  );
  expect(files).not.toEqual([]);
  const errors = typeErrors(directory, files, { moduleDetection: "force" });
  expect(errors.map((error) => error.replace(/\.\d+\.ts\(/, "("))).toEqual([]);
});
