import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { testStore } from "@spotcheck/core/testing";
import { afterAll, it } from "vitest";
import { sqliteStore } from "./index.js";

const directory = mkdtempSync(join(tmpdir(), "spotcheck-"));
afterAll(() => rmSync(directory, { recursive: true }));

testStore(it, ({ clock, name }) => sqliteStore({ path: join(directory, name), clock }));
