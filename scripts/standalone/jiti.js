// Stands in for jiti in the bundle, so that a configuration file finds every bundled package.
// bundle.ts supplies SPECIFIERS and "real-jiti".
import { fileURLToPath } from "node:url";
import { createJiti as createRealJiti } from "real-jiti";

export function createJiti(path, options) {
  const alias = Object.fromEntries(
    SPECIFIERS.map((name) => [name, fileURLToPath(new URL(`./${name}.js`, import.meta.url))]),
  );
  return createRealJiti(path, { ...options, alias });
}
