// Bundles the command and every package into the root's dist/, which is what an install from git
// holds. No registry has the packages, so the root cannot simply depend on them.
import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { ENTRY_POINTS, PACKAGES, ROOT, readManifest } from "../workspace.ts";

const outdir = join(ROOT, "dist");
const cli = join(ROOT, "packages/cli");

// The root depends on the driver and the vendors' SDKs. Other peers are the user's to install.
const external = [
  ...Object.keys(readManifest(ROOT).dependencies ?? {}),
  ...PACKAGES.flatMap(({ manifest }) => Object.keys(manifest.peerDependencies ?? {})),
  "pg-native",
].filter((name) => !name.startsWith("@spotcheck/"));

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: [
    { in: join(cli, "dist/bin.js"), out: "bin" },
    ...ENTRY_POINTS.map(({ codeFile, specifier }) => ({ in: codeFile, out: specifier })),
  ],
  outdir,
  external,
  bundle: true,
  // Entry points share chunks, so the command and a configuration file have one copy of core.
  splitting: true,
  chunkNames: "chunk-[hash]",
  format: "esm",
  platform: "node",
  target: "node20.19",
  alias: {
    "jiti/static": join(import.meta.dirname, "jiti.js"),
    "real-jiti": join(
      createRequire(`${cli}/`).resolve("jiti/package.json"),
      "../lib/jiti-static.mjs",
    ),
  },
  define: { SPECIFIERS: JSON.stringify(ENTRY_POINTS.map(({ specifier }) => specifier)) },
  // Bundled CommonJS, such as pg, requires Node's own modules.
  banner: {
    js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);',
  },
});
