// Run it with: node examples/custom-store/conformance.ts
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, it } from "node:test";
import { testStore } from "@spotcheck/core/testing";
import { tinyStore } from "./tiny-store.ts";

const folder = mkdtempSync(join(tmpdir(), "tiny-store-"));
after(() => rmSync(folder, { recursive: true }));

testStore(it, ({ clock, name }) => tinyStore(join(folder, name), clock));
