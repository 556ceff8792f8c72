/** When the server starts, and which one. The tests are steps in one window. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, test } from "node:test";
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
  await code.sees(".statusbar", /Chops: 1\/1 pass/, 300_000);
}

/** The verdict that the Testing view shows for the queries file. */
async function testsShow(state) {
  await code.run("Chops: Show Labelled Queries");
  const row = code.page.locator(".test-explorer .monaco-list-row", { hasText: "queries.toml" });
  await eventually(() => row.locator(`.codicon-testing-${state}-icon`).waitFor());
}

async function setPath(file) {
  await code.run("Notifications: Clear All Notifications");
  await code.run("Chops: Set Server Path");
  await code.answer(/Path of the chops-lsp program/, file);
}

const isAlive = (pid) => fs.existsSync(`/proc/${pid}`);

before(async () => {
  write(log, "");
  write(path.join(root, "guide.md"), "# Guide\n\nHow to begin.\n");
  write(
    path.join(root, "fixtures/queries.toml"),
    '[[query]]\nq = "guide"\nexpect = ["guide.md"]\n',
  );
  write(path.join(root, ".vscode/settings.json"), "{}\n");
  install(path.join(root, ".venv/bin/chops-lsp"), "venv");
  install(path.join(home, "bin/chops-lsp"), "path");
  ({ code, close } = await launch(home, root, { trusted: false }));
});
afterEach((outcome) => code.showFailure(outcome));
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

test("with no server, nothing passes, and the message says how to install one", async () => {
  await testsShow("passed");
  fs.rmSync(path.join(home, "bin/chops-lsp"));
  await code.run("Chops: Restart Server");
  await code.sees(TOASTS, /pipx install/);
  await code.sees(".statusbar", /Chops: no server/);
  await code.screenshot("vscode-missing");
  await testsShow("skipped");
  await code.sees(".test-explorer", /not run: no server/);
  await code.run("Chops: Restart Server");
  await code.sees(TOASTS, /pipx install/);
  install(path.join(home, "bin/chops-lsp"), "installed");
  await code.page.getByRole("button", { name: "Try Again" }).click();
  await serves("installed");
  await testsShow("passed");
});

test("a wrong program gives one message, and its Set Path works in a remote window", async () => {
  const scripts = { fails: "echo 'no such option' >&2; exit 2", prints: "echo hello" };
  for (const [name, script] of Object.entries(scripts)) {
    write(path.join(home, name), `#!/bin/sh\n${script}\n`, 0o755);
    await setPath(path.join(home, name));
    await code.sees(TOASTS, new RegExp(`chops.serverPath names “.*${name}”, which did not start`));
    await code.sees(".statusbar", /Chops: no server/);
    await code.run("Notifications: Show Notifications");
    await code.sees(".notifications-center", /did not start/);
    assert.equal(await code.page.locator(".notifications-center .monaco-list-row").count(), 1);
  }
  install(path.join(home, "right"), "right");
  await code.run("Chops: Restart Server");
  await code.click("Set Path");
  await code.answer(/Path of the chops-lsp program/, path.join(home, "absent"));
  await code.sees(".quick-input-widget", /no such program/);
  await code.answer(/Path of the chops-lsp program/, path.join(home, "right"));
  await serves("right");
});

test("a server that never answers is named, and blocks no restart or new path", async () => {
  write(path.join(home, "mute"), `#!/bin/sh\necho $$ >> '${log}'\nexec sleep 1000\n`, 0o755);
  const nextPid = (last) =>
    eventually(() => {
      const pid = launches().at(-1);
      assert.ok(Number(pid) && pid !== last);
      return pid;
    });
  await setPath(path.join(home, "mute"));
  const first = await nextPid();
  await code.run("Chops: Restart Server");
  const second = await nextPid(first);
  await code.sees(TOASTS, /chops.serverPath names “.*mute”, which has not answered/);
  await code.sees(".statusbar", /Chops: no answer/);
  await testsShow("skipped");
  await setPath(path.join(home, "right"));
  await serves("right");
  await eventually(() => assert.deepEqual([first, second].filter(isAlive), []));
});

test("a server that freezes can be restarted, and one that crashes restarts itself", async () => {
  const script = `#!/bin/sh\necho $$ > '${home}/pid'\necho frail >> '${log}'\nexec '${SERVER}' "$@"\n`;
  write(path.join(home, "frail"), script, 0o755);
  const pid = () => Number(fs.readFileSync(path.join(home, "pid"), "utf8"));
  await setPath(path.join(home, "frail"));
  await serves("frail");
  for (const signal of ["SIGSTOP", "SIGKILL"]) {
    const old = pid();
    process.kill(old, signal);
    if (signal === "SIGSTOP") await code.run("Chops: Restart Server");
    await eventually(() => assert.ok(pid() !== old && !isAlive(old)));
    await serves("frail");
    await testsShow("passed");
  }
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
