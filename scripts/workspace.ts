import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

type Ranges = Record<string, string>;

export interface Manifest {
  name: string;
  version: string;
  engines: { node: string };
  exports: Record<string, string | { types: string; default: string }>;
  dependencies?: Ranges;
  peerDependencies?: Ranges;
}

export interface EntryPoint {
  /** What a user imports, such as `@spotcheck/core/testing`. */
  specifier: string;
  codeFile: string;
  typesFile: string;
}

export interface Package {
  /** The name without its scope, such as `core`. */
  id: string;
  directory: string;
  manifest: Manifest;
  entryPoints: EntryPoint[];
}

export const ROOT = join(import.meta.dirname, "..");

export function readManifest(directory: string): Manifest {
  return JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
}

function readPackage(id: string): Package {
  const directory = join(ROOT, "packages", id);
  const manifest = readManifest(directory);
  const entryPoints = Object.entries(manifest.exports).flatMap(([subpath, target]) => {
    if (typeof target === "string") return [];
    return {
      specifier: manifest.name + subpath.slice(1),
      codeFile: join(directory, target.default),
      typesFile: join(directory, target.types),
    };
  });
  return { id, directory, manifest, entryPoints };
}

/** The published packages. */
export const PACKAGES = readdirSync(join(ROOT, "packages"))
  .filter((id) => existsSync(join(ROOT, "packages", id, "package.json")))
  .sort()
  .map(readPackage);

export const ENTRY_POINTS = PACKAGES.flatMap(({ entryPoints }) => entryPoints);
