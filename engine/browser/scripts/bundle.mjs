// Bundles the browser code into the Python package, so that publishing needs no Node.
//
//   node scripts/bundle.mjs [NAME...]           writes the bundles, or only those named
//   node scripts/bundle.mjs --check [NAME...]   fails if a committed bundle is stale

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { build, transform } from "esbuild";

const ENTRIES = { chops: "src/chops.ts", box: "src/box/box.ts" };
const ASSETS = "../chops_engine/export/assets";

const cssAsText = {
  name: "css-as-text",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path), { loader: "css", minify: true });
      return { contents: code.trim(), loader: "text" };
    }),
};

const { values, positionals } = parseArgs({
  options: { check: { type: "boolean" } },
  allowPositionals: true,
});

for (const name of positionals.length ? positionals : Object.keys(ENTRIES)) {
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
    entryPoints: { [name]: ENTRIES[name] },
    outdir: ASSETS,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    external: ["./chops.js"],
    charset: "utf8",
    plugins: [cssAsText],
    write: false,
  });
  for (const { path, text } of outputFiles) {
    if (!values.check) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      console.log(`${name}.js: ${Buffer.byteLength(text)} bytes, ${gzipSync(text).length} gzipped`);
    } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
      console.error(`${path} does not match its source. Run "npm run build" in engine/browser.`);
      process.exitCode = 1;
    }
  }
}
