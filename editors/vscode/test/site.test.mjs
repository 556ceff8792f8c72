/** The installed extension, on a copy of the sample site. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launch, SERVER, SITE, scratch, write } from "./launch.mjs";
import { eventually } from "./workbench.mjs";

const PARAPHRASE = "make my app handle more traffic";
const ODD_TITLE = "$(zap) [Wombat](command:workbench.action.closeWindow) <b>burrows</b>";
const PROBLEMS = ".markers-panel";
const LENS = ".codelens-decoration";
const PEEK = ".zone-widget";
const EDITOR = ".editor-group-container.active .view-lines";

const home = scratch();
const root = path.join(home, "ferrule-docs");
const read = (file) => fs.readFileSync(path.join(root, file), "utf8");
let code;
let close;

function ranked(query) {
  const args = ["search", "--root", root, "--json", "--limit", "20", query];
  return JSON.parse(execFileSync(SERVER, args, { encoding: "utf8" })).results;
}

/** The list draws only the rows in sight, so the first four pages are compared. */
async function showsInOrder(query, shown, expected) {
  let hits;
  // Both sides are asked again, since the editor's searches reach the last stage in the background.
  await eventually(async () => {
    hits = ranked(query).slice(0, 4);
    assert.ok(hits.length, `nothing is found for “${query}”`);
    await shown.ask();
    await eventually(async () => {
      const pages = (await code.rows()).filter((row) => row.description);
      assert.deepEqual(pages.slice(0, hits.length).map(shown.read), hits.map(expected));
    }, 10_000);
  });
  return hits;
}

function search(query) {
  return showsInOrder(
    query,
    { ask: () => code.search(query), read: (row) => [row.label, row.description] },
    (hit) => [[hit.title, hit.heading].filter(Boolean).join(" › "), hit.path],
  );
}

/** How far down the window the cursor is drawn, in pixels. */
function scrollPosition() {
  return code.page
    .locator(".editor-group-container.active .cursors-layer .cursor")
    .evaluateAll((cursors) => Math.max(...cursors.map((c) => c.getBoundingClientRect().top)));
}

const isScrolledTo = (top) => eventually(async () => assert.equal(await scrollPosition(), top));

/** Searches, waits for the best hit to be previewed, and presses Escape. */
async function previewAndEscape(query) {
  const tabs = await code.tabs();
  const [best] = await search(query);
  await code.isAt(path.basename(best.path), best.snippetLine);
  await code.dismiss();
  await eventually(async () => assert.deepEqual(await code.tabs(), tabs));
}

async function showProblems(pattern) {
  await code.run("Problems: Focus on Problems View");
  await code.sees(PROBLEMS, pattern);
}

before(async () => {
  fs.cpSync(SITE, root, { recursive: true });
  ({ code, close } = await launch(home, root, { server: SERVER }));
  await code.sees(".statusbar", /Chops: \d+\/\d+ pass/, 300_000);
});
beforeEach(() => code.reset());
afterEach((outcome) => code.showFailure(outcome));
after(() => close?.());

test("a paraphrase is shown in the server's order, and opens at the passage", async () => {
  const [best] = await search(PARAPHRASE);
  assert.ok((await code.rows())[0].detail.includes(best.snippet.slice(-20)));
  await code.press("Enter");
  await code.input.waitFor({ state: "hidden" });
  await code.isAt(path.basename(best.path), best.snippetLine);
});

test("titles that hold the query do not jump ahead", async () => {
  for (const query of ["deploy", "release", "keys"]) await search(query);
});

test("Escape restores the focus, and the place in every tab", async () => {
  const scrolled = async (file, line) => {
    // A lens that came later would move the text.
    await code.open(file);
    await code.sees(LENS, /quer/);
    await code.open(file, line);
    await code.run("View: Keep Editor");
    const start = await scrollPosition();
    // A key is lost while focus returns from the palette.
    await eventually(async () => {
      await code.press("Control+ArrowUp");
      await eventually(async () => assert.notEqual(await scrollPosition(), start), 5000);
    });
    return scrollPosition();
  };
  const inLockfile = await scrolled("content/reference/lockfile.md", 36);
  const inSignIn = await scrolled("content/start/sign-in.md", 31);
  // The first hit is in a background tab, the second in no tab, and the third in this one.
  for (const query of ["frozen_digest", "next_cursor", "whoami"]) {
    await previewAndEscape(query);
    await code.isAt("sign-in.md", 31);
    await isScrolledTo(inSignIn);
    await code.hasFocusIn(".monaco-editor");
  }
  await code.press("Control+PageUp");
  await code.isAt("lockfile.md", 36);
  await isScrolledTo(inLockfile);
});

test("Escape keeps a preview tab, and returns the focus to the Explorer", async () => {
  await code.open("content/concepts/roles.md");
  await code.run("View: Keep Editor");
  await code.explorerRow("regions.md").click();
  await eventually(async () => assert.deepEqual(await code.tabs(), ["roles.md", "regions.md*?"]));
  await previewAndEscape("frozen_digest");
  await code.hasFocusIn(".explorer-folders-view");
});

test("Escape returns to a Markdown preview, at the same place", async () => {
  await code.open("content/start/sign-in.md");
  await code.press("Control+Shift+v");
  await code.explains(/Several accounts/);
  const body = code.webview.locator("body");
  await body.hover();
  await code.page.mouse.wheel(0, 200);
  const isScrolled = () =>
    eventually(async () => assert.ok(Math.abs((await body.evaluate(() => scrollY)) - 200) < 20));
  await isScrolled();
  await previewAndEscape("frozen_digest");
  assert.match((await code.tabs()).join(), /Preview sign-in\.md\*/);
  await code.explains(/Several accounts/);
  await isScrolled();
  await code.hasFocusIn("iframe.webview");
});

test("a result's buttons explain its rank and save the query", async () => {
  const query = "keep passwords out of my code";
  const click = async (name) => {
    const first = code.page.locator('.quick-input-list .monaco-list-row[data-index="0"]');
    await first.hover();
    await first.getByLabel(name).click();
  };
  const [best] = await search(query);
  await code.screenshot("vscode-search");
  await click("Why this rank?");
  await code.explains(new RegExp(`“${query}”: ${best.title} is 1st`));
  await search(query);
  await click("Save as a labelled query");
  await code.sees(".notifications-toasts", /Record “keep .* in fixtures\/queries\.toml \(saved\)/);
  assert.ok(read("fixtures/queries.toml").includes(`q = "${query}"\nexpect = ["${best.url}"]`));
});

test("a page that loses is set beside the winner", async () => {
  const query = "deploy a release";
  const [best, second] = ranked(query);
  await code.open(second.path, second.snippetLine);
  await code.run("Chops: Explain This Page's Rank");
  await code.answer(/For which query/, query);
  const start = (hit) => hit.title.slice(0, 15);
  await code.explains(new RegExp(`${start(second)}.*\\t${start(best)}.*\\(1st\\)`), "thead");
  await code.explains(/Score\t[\d.-]+\t[\d.-]+$/, "tbody");
  await code.run("View: Toggle Primary Side Bar Visibility");
  await code.screenshot("vscode-explain");
  await code.run("View: Toggle Primary Side Bar Visibility");
});

test("the built-in symbol picker keeps the order for one word and for joined words", async () => {
  for (const query of ["deploy", "undo-bad-deploy"]) {
    const ask = async () => {
      await code.run("Go to Symbol in Workspace");
      await code.sees(".quick-input-widget", /\w/);
      await code.input.fill(`#${query}`);
    };
    await showsInOrder(
      query,
      { ask, read: (row) => row.label },
      (hit, index) => `${query} · 0${index + 1} ${hit.title}`,
    );
  }
  await code.screenshot("vscode-symbols");
});

test("a missing description is reported, and its quick fix clears it", async () => {
  await showProblems(/This page has no description/);
  await code.open("content/guides/scheduled-jobs.md");
  await code.until(() => code.press("Escape", "Control+."), ".action-widget", /Add description/);
  await code.screenshot("vscode-fix");
  await code.press("Enter");
  await code.sees(EDITOR, /description = "\w/);
  await code.lacks(PROBLEMS, /This page has no description/);
  await code.press("Control+s");
  await code.lacks(".tab.dirty", /\w/);
  assert.match(read("content/guides/scheduled-jobs.md"), /^description = "\w/m);
});

test("an unsaved edit that loses a query is seen everywhere, until it is undone", async () => {
  const file = "content/reference/lockfile.md";
  const line =
    read(file)
      .split("\n")
      .findIndex((text) => text.includes("frozen_digest")) + 1;
  const [, passing, total] = /Chops: (\d+)\/(\d+)/.exec(await code.text(".statusbar"));
  await code.open(file, 2);
  await code.sees(LENS, /of \d+ quer/);
  const lensBefore = await code.text(LENS);
  await code.open(file, line);
  await code.press("Control+Shift+k");
  await code.sees(".statusbar", new RegExp(`Chops: (?!${passing}/)\\d+/${total} pass`));
  await showProblems(/frozen_digest.*\s+chops\s+eval-regression/);
  await code.run("View: Toggle Panel Visibility");
  await code.open(file, 2);
  await code.sees(LENS, new RegExp(`^(?!${lensBefore})✗`));
  await code.hover(/Fails “frozen_digest”|“frozen_digest”: ✗/);

  await code.run("Chops: Show Labelled Queries");
  const row = (name) => code.page.locator(".test-explorer .monaco-list-row", { hasText: name });
  const verdict = (state) => row("frozen_digest").locator(`.codicon-testing-${state}-icon`);
  await eventually(async () => {
    const node = row(/queries\.toml/);
    if ((await node.getAttribute("aria-expanded")) !== "true") {
      await node.locator(".monaco-tl-twistie").click();
    }
    await verdict("failed").waitFor({ timeout: 5000 });
  });
  await code.open(file, line - 2);
  await code.until(() => code.press("Escape", "Alt+F8"), PEEK, /“frozen_digest” regressed/);
  await code.screenshot("vscode-regression");
  await code.open("fixtures/queries.toml", 4);
  await code.until(() => code.run("Test: Peek Output"), PEEK, /Fails “frozen_digest”/);
  await code.screenshot("vscode-testing");

  await code.open(file, 2);
  await code.run("File: Revert File");
  await verdict("passed").waitFor({ timeout: 90_000 });
  await code.sees(".statusbar", new RegExp(`Chops: ${passing}/${total} pass`));
  await showProblems(/This page has no tags/);
  await code.lacks(PROBLEMS, /eval-regression/);
  await code.run("View: Toggle Panel Visibility");
});

test("hovers and lenses explain a page and a case", async () => {
  await code.open("content/reference/lockfile.md", 2);
  await code.hover(/frozen_digest/);
  await code.press("Escape");
  await code.clickLens(/of \d+ quer/);
  await code.explains(/frozen_digest/);
  await code.reset();
  await code.open("fixtures/queries.toml", 4);
  await code.hover(/Passes “frozen_digest”: the expected page is 1st/);
  await code.press("Escape");
  await code.clickLens(/pass/);
  await code.explains(/Passes “.+”: the expected page is 1st/);
});

test("a new page's title stays text, and its lens prompts for a query", async () => {
  const text = `+++\ntitle = "${ODD_TITLE}"\n+++\n\nA wombat digs burrows.\n`;
  write(path.join(root, "content/guides/wombat.md"), text);
  await eventually(async () => {
    await code.search("wombat burrows");
    await code.sees(".quick-input-list", /wombat\.md/, 3000);
  });
  assert.equal((await code.rows())[0].label, ODD_TITLE);
  await code.open("content/guides/wombat.md");
  await code.clickLens(/add one/);
  await code.answer(/What would a reader type/, "wombat homes");
  await eventually(() => assert.match(read("fixtures/queries.toml"), /q = "wombat homes"/));
  await code.run("Chops: Explain This Page's Rank");
  await code.answer(/For which query/, "wombat burrows");
  await code.explains(/\$\(zap\) \[Wombat\]\(command:[\w.]+\) <b>burrows<\/b> is 1st/);
});

test("chops-lsp.toml has hovers and completion from the schema", async () => {
  write(path.join(root, "chops-lsp.toml"), 'ranking = "blend"\n');
  await code.open("chops-lsp.toml");
  await code.hover(/Default: "blend"/);
  await code.open("chops-lsp.toml", 2);
  await code.until(() => code.press("Escape", "Control+Space"), ".suggest-widget", /content/);
});
