/** When the server starts, and which one. The tests are steps in one window. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { launch, SERVER, scratch, write } from "./launch.mjs";
import { eventually } from "./workbench.mjs";

const TOASTS = ".notifications-toasts";
const home = scratch();
const root = path.join(home, "project");
const log = path.join(home, "launches");
const launches = () => fs.readFileSync(log, "utf8").split("\n").filter(Boolean);
let code;
let close;

/** A server that notes its name when it is run. */
function install(file, name) {
  write(file, `#!/bin/sh\necho ${name} >> '${log}'\nexec '${SERVER}' "$@"\n`, 0o755);
}

async function serves(name) {
  await eventually(() => assert.equal(launches().at(-1), name));
  await code.sees(".statusbar", /Chops: 1 page/, 300_000);
}

before(async () => {
  write(log, "");
  write(path.join(root, "guide.md"), "# Guide\n\nHow to begin.\n");
  write(path.join(root, ".vscode/settings.json"), "{}\n");
  install(path.join(root, ".venv/bin/chops-lsp"), "venv");
  install(path.join(home, "bin/chops-lsp"), "path");
  ({ code, close } = await launch(home, root, { trusted: false }));
});
after(() => close?.());

test("an untrusted workspace runs nothing", async () => {
  await code.open("guide.md");
  await code.sees(".statusbar", /Restricted Mode/);
  // A preview shows that the extensions which wait for Markdown have been activated.
  await code.run("Markdown: Open Locked Preview to the Side");
  await code.explains(/How to begin/);
  assert.doesNotMatch(await code.text(".statusbar"), /Chops/);
  assert.deepEqual(launches(), []);
});

test("once trusted, the workspace's venv comes before PATH", async () => {
  await code.reset();
  await code.run("Workspaces: Manage Workspace Trust");
  await eventually(() =>
    code.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click(),
  );
  await code.lacks(".statusbar", /Restricted Mode/);
  await code.open("guide.md");
  await serves("venv");
});

test("PATH serves when there is no venv", async () => {
  fs.rmSync(path.join(root, ".venv"), { recursive: true });
  await code.run("Chops: Restart Server");
  await serves("path");
});

test("with no server, the message says how to install one", async () => {
  fs.rmSync(path.join(home, "bin/chops-lsp"));
  await code.run("Chops: Restart Server");
  await code.sees(TOASTS, /pipx install/);
  await code.sees(".statusbar", /Chops: no server/);
  await code.screenshot("vscode-missing");
  install(path.join(home, "bin/chops-lsp"), "installed");
  await code.page.getByRole("button", { name: "Try Again" }).click();
  await serves("installed");
});

test("the setting comes first, and a wrong one is not passed over", async () => {
  const file = ".vscode/settings.json";
  const settings = { "chops.serverPath": "tools/server" };
  await eventually(async () => {
    await code.open(file);
    await code.page.locator(".editor-group-container.active .view-lines").click();
    await code.press("Control+a", "Delete");
    await code.page.keyboard.type(JSON.stringify(settings));
    await code.press("Control+s");
    await eventually(() => {
      assert.deepEqual(JSON.parse(fs.readFileSync(path.join(root, file), "utf8")), settings);
    }, 5000);
  });
  await code.sees(".statusbar", /Chops: no server/);
  await code.sees(TOASTS, /names “tools\/server”, which is not a program/);
  install(path.join(root, "tools/server"), "setting");
  await code.page.getByRole("button", { name: "Try Again" }).click();
  await serves("setting");
});
