// Lets a test import TypeScript source on any Node version.

import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** The exports of a module, named from `src/`. */
export async function load(path) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`../src/${path}`, import.meta.url))],
    bundle: true,
    format: "esm",
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
