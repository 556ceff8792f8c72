/** Sections, fixes, renames and recording, on a small site in git. Each test starts from HEAD. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { FIELD_GUIDE, launch, SERVER, scratch, write } from "./launch.mjs";
import { eventually } from "./workbench.mjs";

const QUERIES = "fixtures/queries.toml";
const KNOWN = "fixtures/known-failures.toml";
const BAT = "docs/mammals/bat.md";
const TOASTS = ".notifications-toasts";

const home = scratch();
const root = path.join(home, "field-guide");
const read = (file) => fs.readFileSync(path.join(root, file), "utf8");
const lineOf = (file, text) => read(file).split(text)[0].split("\n").length;
const onDisk = (file, pattern) => eventually(() => assert.match(read(file), pattern));
const passes = (count) => code.sees(".statusbar", new RegExp(`Chops: ${count} pass`), 300_000);
let code;
let close;

function git(...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"];
  execFileSync("git", [...identity, ...args], { cwd: root, stdio: "pipe" });
}

async function openAndKeep(file, line) {
  await code.open(file, line);
  await code.run("View: Keep Editor");
}

/** Searches until the picker lists exactly these files among those that match `pattern`. */
function finds(query, pattern, files) {
  return eventually(async () => {
    await code.search(query);
    await eventually(async () => {
      const found = (await code.rows()).map((row) => row.description);
      assert.deepEqual(
        found.filter((file) => pattern.test(file)),
        files,
      );
    }, 5000);
  });
}

async function record(file, query) {
  await code.open(file);
  await code.run("Chops: Add a Labelled Query for This Page");
  await code.answer(/What would a reader type/, query);
}

before(async () => {
  fs.cpSync(FIELD_GUIDE, root, { recursive: true });
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  const settings = {
    "editor.codeActionsOnSave": { "source.fixAll": "explicit" },
    "editor.lightbulb.enabled": "on",
    "explorer.confirmUndo": "light",
    "window.dialogStyle": "custom",
  };
  ({ code, close } = await launch(home, root, { server: SERVER, settings }));
  // VS Code asks once whether extensions may edit files as others are renamed.
  await code.page.addLocatorHandler(code.page.getByText(/refactoring changes/), async () => {
    await code.page.getByRole("button", { name: "OK" }).click();
  });
});
beforeEach(async () => {
  await code.reset();
  git("reset", "--hard");
  git("clean", "-fd");
  await passes("3/3");
});
afterEach((outcome) => code.showFailure(outcome));
after(() => close?.());

test("other sections that answer are listed under their page, and open at the heading", async () => {
  await code.search("holt");
  await code.sees(".quick-input-list", /^Otters › Holts/);
  const [page, section] = await code.rows();
  const headings = [page, section].map((row) => row.label.split("› ")[1]);
  assert.deepEqual(headings.toSorted(), ["Holts by rivers", "Holts by the sea"]);
  const line = lineOf("docs/mammals/otter.md", `## ${headings[1]}`);
  await code.press("ArrowDown");
  await code.isAt("otter.md", line);
  await code.press("Enter");
  await eventually(async () => assert.deepEqual(await code.tabs(), ["otter.md*"]));
  await code.isAt("otter.md", line);
  await code.sees(".codelens-decoration", /1 of 1/);
  await code.hasFocusIn(".monaco-editor");
});

test("a hit in included text opens the partial, and is explained as its page", async () => {
  await code.search("collar_frequency");
  await code.sees(".quick-input-list", /^Wombats › Radio collars/);
  const first = code.page.locator('.quick-input-list .monaco-list-row[data-index="0"]');
  await first.hover();
  await first.getByLabel("Why this rank?").click();
  await code.explains(/Wombats is 1st/);
  await code.isAt("tracking.md", lineOf("partials/tracking.md", "### Radio collars"));
});

test("the explanation follows an edit, and its undoing", async () => {
  await code.open(BAT, lineOf(BAT, "heterodyne_dial"));
  await code.run("Chops: Explain This Page's Rank");
  await code.answer(/For which query/, '"heterodyne_dial"');
  await code.explains(/Bats is 1st/);
  await code.open(BAT, lineOf(BAT, "heterodyne_dial"));
  await code.press("Control+Shift+k");
  await code.explains(/Bats is not listed|nothing is found/);
  await code.run("File: Revert File");
  await code.explains(/Bats is 1st/);
});

test("recording a query that has a case changes that case", async () => {
  await record("docs/birds/swift.md", "  Heron ");
  await code.choose("Also accept this page");
  await onDisk(QUERIES, /expect = \["docs\/birds\/heron.md", "docs\/birds\/swift.md"\]/);
  await code.click("Open");
  await code.isAt("queries.toml", lineOf(QUERIES, "swift.md"));
  await record("docs/mammals/otter.md", "heron");
  await code.choose("Expect only this page");
  await onDisk(QUERIES, /q = "heron"\nexpect = \["docs\/mammals\/otter.md"\]/);
  assert.equal(read(QUERIES).match(/\[\[query\]\]/g).length, 3);
  await passes("2/3");
});

test("a queries file with unsaved work is edited, and left unsaved", async () => {
  const saved = read(QUERIES);
  await code.open(QUERIES);
  await code.page.keyboard.type("# A draft. ");
  await code.sees(".tab.dirty", /queries/);
  await record("docs/birds/swift.md", "swifts");
  await code.sees(TOASTS, /not saved/);
  await passes("4/4");
  assert.equal(read(QUERIES), saved);
});

test("renaming a background tab's page and then its folder leaves no ghost", async () => {
  await openAndKeep("docs/birds/heron.md");
  await openAndKeep("docs/birds/swift.md");
  await code.rename("heron.md", "egret.md");
  await eventually(async () => {
    await code.explorerRow("egret.md").waitFor();
    assert.match(read(QUERIES), /docs\/birds\/egret\.md/);
  });
  await code.rename("birds", "waders");
  await code.explorerRow("waders").waitFor();
  await onDisk(QUERIES, /docs\/waders\/egret\.md/);
  await onDisk(KNOWN, /docs\/waders\/swift\.md/);
  await code.lacks(".tab.dirty", /\w/);
  await finds("heron", /heron|egret/, ["docs/waders/egret.md"]);
  await passes("3/3");
});

test("undoing a rename puts the saved labels back too", async () => {
  await openAndKeep(BAT);
  await code.rename("otter.md", "lutra.md");
  await code.explorerRow("lutra.md").waitFor();
  await onDisk(QUERIES, /lutra\.md/);
  await code.explorerRow("lutra.md").click();
  await code.hasFocusIn(".explorer-folders-view");
  await code.press("Control+z");
  await code.explorerRow("otter.md").waitFor();
  await onDisk(QUERIES, /otter\.md/);
  await passes("3/3");
});

test("a page that git removes is gone, though its tab is open", async () => {
  await openAndKeep("docs/birds/heron.md");
  await code.sees(".codelens-decoration", /1 of 1/);
  git("rm", "docs/birds/heron.md");
  await passes("2/3");
  assert.match((await code.tabs()).join(), /heron\.md/);
  git("reset", "--hard");
  await passes("3/3");
});

for (const lightbulb of [false, true]) {
  test(`a suggested edit from ${lightbulb ? "the lightbulb" : "Ctrl+."} mends and saves a page`, async () => {
    await code.open(KNOWN, lineOf(KNOWN, "summer"));
    await code.fix(/swift\.md/, { lightbulb });
    await onDisk("docs/birds/swift.md", /^(keywords|description):.*migration/m);
    await code.sees(TOASTS, /swift\.md.*\(saved\)/);
    await code.sees(".codelens-decoration", /✓ pass/);
  });
}

test("a suggestion that cannot be made says why, and the case can be set aside", async () => {
  const query = "quarterly payroll tax invoice";
  const added = `\n[[query]]\nq = "${query}"\nexpect = ["docs/birds/heron.md"]\n`;
  write(path.join(root, QUERIES), read(QUERIES) + added);
  await passes("3/4");
  await code.open(QUERIES, lineOf(QUERIES, query));
  await code.fix(/heron\.md/, { lightbulb: true });
  await code.sees(TOASTS, /needs a new page/);
  assert.doesNotMatch(await code.text(TOASTS), /codeAction/);
  await code.fix(/Move to known failures/);
  await onDisk(KNOWN, /payroll/);
  await eventually(() => assert.doesNotMatch(read(QUERIES), /payroll/));
});

test("a label follows its answer to another page", async () => {
  const [start, detectors, winter] = read(BAT).split(/^(?=## )/m);
  write(path.join(root, BAT), start + winter);
  const front = "---\ntitle: Equipment\ndescription: What to carry.\ntags: [mammals]\n---\n\n";
  write(path.join(root, "docs/equipment.md"), front + detectors);
  await passes("2/3");
  await code.open(QUERIES, lineOf(QUERIES, "heterodyne_dial"));
  await code.fix(/docs\/equipment\.md/);
  await passes("3/3");
  await code.press("Control+s");
  await onDisk(QUERIES, /q = "heterodyne_dial"\nexpect = \["docs\/equipment\.md/);
});

test("source.fixAll runs on save", async () => {
  await code.open("docs/birds/owl.md", 8);
  await code.sees(".codelens-decoration", /add one/);
  await code.page.keyboard.type("Wait. ");
  await eventually(async () => {
    await code.press("Control+s");
    await eventually(() => assert.match(read("docs/birds/owl.md"), /^description: "This/m), 5000);
  });
  assert.match(read("docs/birds/owl.md"), /Wait\. /);
});
