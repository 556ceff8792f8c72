// A visit to the exported sample site: the real box on the real runtime, under a sub-path and a
// strict CSP. PYTHON names an interpreter that has the engine.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import * as chromium from "./chromium.mjs";

const { field, options, violations } = chromium;
const { PYTHON = "python3" } = process.env;
const BASE = "/team/docs/";
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

const folder = mkdtempSync(join(tmpdir(), "chops-"));
const built = join(folder, "bare");
execFileSync(PYTHON, [beside("sample_site.py"), folder, "bare"]);
const browser = await chromium.launch();
const headers = { "content-security-policy": chromium.STRICT_CSP };
const site = await chromium.host(chromium.folder(built, BASE), headers);
after(async () => {
  await Promise.all([browser.close(), site.close()]);
  rmSync(folder, { recursive: true });
});

async function find(page, query) {
  await field(page).fill(query);
  await page.locator("chops-search .panel:not(.busy)").waitFor();
  return page.locator("[role=group] > :first-child").evaluateAll((all) => all.map((a) => a.href));
}

function gateCases() {
  const root = beside("../../../fixtures/site");
  const command = ["-m", "chops_lsp", "eval", "--site", built, "--root", root, "--json"];
  try {
    return JSON.parse(execFileSync(PYTHON, command)).cases;
  } catch (failed) {
    return JSON.parse(failed.stdout).cases; // Whether they pass is the gate's own test.
  }
}

test("the box shows the top three of `eval --site` for every labelled query", async () => {
  const page = await chromium.visit(browser, `${site.origin}${BASE}guides/`);
  const fetched = page.requested.filter((path) => path.includes("/chops/"));
  assert.deepEqual(fetched.sort(), [`${BASE}chops/box.js`, `${BASE}chops/themes.css`]);
  await page.keyboard.press("/");
  const urlOf = (path) => BASE + path.replace(/^content\/|(\/?_?index)?\.md$/g, "");
  const route = (url) => url.replace(/\/$/, "");
  for (const { q, top } of gateCases()) {
    const shown = (await find(page, q)).slice(0, 3).map((url) => route(new URL(url).pathname));
    assert.deepEqual(shown, top.map(urlOf).map(route), q);
  }
  assert.deepEqual(page.faults, []);
});

test("a result leads to its section", async () => {
  const page = await chromium.visit(browser, site.origin + BASE);
  await page.keyboard.press("Control+k");
  await find(page, "two-factor authentication");
  assert.ok(await options(page).first().locator("mark").count());
  assert.deepEqual(await violations(page), []);
  await page.keyboard.press("Enter");
  assert.equal(await page.locator(":target").innerText(), "Two-factor authentication");
  assert.deepEqual(page.faults, []);
});
