// The box on a bare page under a strict CSP. Its runtime is scripted here, so that a test decides
// what each reply holds and when it comes; exported.test.mjs runs the box on the real one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import * as chromium from "./chromium.mjs";

const { field, isOpen, options, trigger, violations } = chromium;
const MARKUP = '<img src=x onerror="alert(1)">';

const RUNTIME = `
window.held = {};
window.asked = [];
const result = (query, number) => ({
  url: "/docs/page" + number + ".html",
  anchor: number ? "größe" : "",
  title: query + " " + number,
  heading: number ? "Size" : "",
  snippet: "All about " + query,
  score: 1,
  breadcrumbs: ["Guides"],
  highlights: { title: [[0, query.length]], heading: [], snippet: [[10, 10 + query.length]] },
  sections: [{ heading: "", anchor: "" }, { heading: "Other " + query, anchor: "other" }]
    .slice(0, number ? 1 : 2)
    .map((section) => ({ ...section, highlights: { heading: [] } })),
});
export const open = async () => ({
  async search(query, { limit, page }) {
    asked.push({ query, limit, page });
    if (query.startsWith("slow")) await new Promise((release) => { held[query] = release; });
    if (window.broken) throw new Error("no index");
    const total = query.startsWith("nothing") ? 0 : query === "many" ? 8 : 2;
    const results = Array.from({ length: Math.min(total, limit) }, (_, at) => result(query, at));
    const corrections = query === "tpyo" ? { tpyo: "typo" } : {};
    return { results, total, stage: "static", degraded: query === "words", corrections };
  },
});`;
// Stands for a theme, which has shortcuts and analytics of its own.
const THEME = `
window.heard = [];
window.events = [];
addEventListener("keydown", (event) => heard.push(event.key));
for (const name of ["chops-results", "chops-search", "chops-click"]) {
  document.addEventListener(name, (event) => events.push([name, event.detail]));
}`;
const html = (box, head = "") => `<!doctype html><html lang="en"><title>Docs</title>${head}
<meta name="viewport" content="width=device-width, initial-scale=1">
<script src="/theme.js"></script><script type="module" src="/docs/chops/box.js"></script>
<header>${box}</header><main><h1>Docs</h1><label>Name <input id="name"></label></main></html>`;
const BOX = "<chops-search></chops-search>";
const FILES = {
  "/docs/chops/box.js": readFileSync(
    new URL("../../chops_engine/export/assets/box.js", import.meta.url),
  ),
  "/docs/chops/chops.js": RUNTIME,
  "/theme.js": THEME,
  "/dark.css": "body { background: #111; color: oklch(0.9 0 0) }",
  "/themed.css": ":root { --chops-background: rgb(255, 250, 240) }",
  "/docs/dark.html": html(BOX, '<link rel="stylesheet" href="/dark.css">'),
  "/docs/themed.html": html(BOX, '<link rel="stylesheet" href="/themed.css">'),
  "/docs/de.html": html('<chops-search text-search="Suchen" text-none="Nichts zu {}">'),
  "/docs/late.html": html('</header><chops-search into="#late"></chops-search><header>'),
};

const browser = await chromium.launch();
const headers = { "content-security-policy": chromium.STRICT_CSP };
const site = await chromium.host((path) => FILES[path] ?? html(BOX), headers);
after(() => Promise.all([browser.close(), site.close()]));

function boxTest(name, run, { path = "/docs/page0.html", ...visitor } = {}) {
  test(name, async () => {
    const page = await chromium.visit(browser, site.origin + path, visitor);
    await run(page);
    assert.deepEqual(page.faults, []);
    await page.close();
  });
}

async function find(page, query) {
  if (!(await isOpen(page))) await trigger(page).click();
  await field(page).fill(query);
  await page.waitForFunction((q) => events.at(-1)?.[1].query === q, query);
}

const selected = (page) => page.getByRole("option", { selected: true });
const status = (page) => page.getByRole("status").innerText();
const background = (page) =>
  page.locator("[part=panel]").evaluate((panel) => getComputedStyle(panel).backgroundColor);

boxTest("nothing of the index loads until the box opens", async (page) => {
  await trigger(page).hover();
  assert.ok(!page.requested.includes("/docs/chops/chops.js"));
  await Promise.all([page.waitForRequest("**/chops.js"), trigger(page).click()]);
});

for (const key of ["Control+k", "Meta+k", "/"]) {
  boxTest(`${key} opens it, and Escape gives the focus back`, async (page) => {
    await trigger(page).focus();
    await page.keyboard.press(key);
    await page.keyboard.type("a/b");
    assert.equal(await field(page).inputValue(), "a/b");
    await page.keyboard.press("Escape");
    assert.ok(!(await isOpen(page)));
    assert.ok(await trigger(page).evaluate((button) => button.matches(":focus")));
    const heard = await page.evaluate(() => heard);
    assert.deepEqual(
      heard.filter((each) => !["Control", "Meta"].includes(each)),
      [],
    );
  });
}

boxTest("a slash opens it again in the very frame in which it closed", async (page) => {
  await page.keyboard.press("/");
  await field(page).evaluate((input) => {
    input.getRootNode().host.close();
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "/", bubbles: true, composed: true }));
  });
  assert.ok(await isOpen(page));
});

boxTest("a slash typed into the page's own field stays there", async (page) => {
  await page.locator("#name").pressSequentially("a/b");
  assert.equal(await page.locator("#name").inputValue(), "a/b");
  assert.ok(!(await isOpen(page)));
});

boxTest("results are grouped by page, highlighted and linked to sections", async (page) => {
  await find(page, "deploy");
  assert.equal(await page.getByRole("group", { name: "deploy 0" }).getByRole("option").count(), 2);
  assert.deepEqual(await options(page).evaluateAll((all) => all.map((a) => a.pathname + a.hash)), [
    "/docs/page0.html",
    "/docs/page0.html#other",
    "/docs/page1.html#gr%C3%B6%C3%9Fe",
  ]);
  assert.deepEqual(await selected(page).locator("mark").allInnerTexts(), ["deploy", "deploy"]);
  assert.deepEqual(await page.evaluate(() => asked), [
    { query: "deploy", limit: 5, page: "/docs/page0.html" },
  ]);
});

boxTest("arrows move round the options, and Enter opens the chosen one", async (page) => {
  await find(page, "deploy");
  assert.equal(await field(page).getAttribute("aria-expanded"), "true");
  for (const key of ["ArrowUp", "ArrowDown", "ArrowDown", "ArrowDown"]) {
    await page.keyboard.press(key);
    const id = await selected(page).getAttribute("id");
    assert.equal(await field(page).getAttribute("aria-activedescendant"), id);
  }
  await page.keyboard.press("Enter");
  await page.waitForURL("**/page1.html#*");
});

boxTest("Ctrl-Enter opens a new tab and leaves the box open", async (page) => {
  await find(page, "deploy");
  await Promise.all([page.context().waitForEvent("page"), page.keyboard.press("Control+Enter")]);
  assert.ok(await isOpen(page));
});

boxTest("a slow reply never replaces a newer one", async (page) => {
  await trigger(page).click();
  await field(page).fill("slow");
  await page.waitForFunction(() => window.held?.slow);
  await find(page, "quick");
  await page.evaluate(() => new Promise((done) => setTimeout(done, 0, held.slow())));
  assert.match(await selected(page).innerText(), /quick/);
});

boxTest("nor does it fill a field that was cleared", async (page) => {
  await trigger(page).click();
  await field(page).fill("slow");
  await page.waitForFunction(() => window.held?.slow);
  await field(page).fill("");
  await page.evaluate(() => new Promise((done) => setTimeout(done, 0, held.slow())));
  assert.equal(await options(page).count(), 0);
});

boxTest("Enter before the reply waits for it", async (page) => {
  await find(page, "deploy");
  await field(page).fill("slow");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => held.slow);
  assert.ok(await isOpen(page));
  await Promise.all([page.waitForEvent("load"), page.evaluate(() => held.slow())]);
});

boxTest("page text and queries stay text", async (page) => {
  await find(page, MARKUP);
  assert.ok((await selected(page).innerText()).includes(`All about ${MARKUP}`));
  await find(page, `nothing $& ${MARKUP}`);
  assert.ok((await status(page)).includes(`nothing $& ${MARKUP}`));
  assert.equal(await page.locator("img").count(), 0);
});

boxTest("more results come on demand, by keyboard too", async (page) => {
  await find(page, "many");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await page.getByRole("group").nth(7).waitFor();
  assert.match(await selected(page).innerText(), /many 5/);
  assert.equal(await page.getByText("Show more").count(), 0);
});

boxTest("it says when it corrected a word, or could only match words", async (page) => {
  await find(page, "tpyo");
  assert.match(await status(page), /“typo”/);
  await find(page, "words");
  assert.match(await status(page), /match your words only/);
});

boxTest("a runtime that fails to load is said so, and Enter tries again", async (page) => {
  await page.route("**/chops.js*", (route) => route.abort());
  await trigger(page).click();
  await field(page).fill("deploy");
  await page.getByText("could not be loaded").waitFor();
  await page.unroute("**/chops.js*");
  await page.keyboard.press("Enter");
  await selected(page).waitFor();
});

boxTest("analytics hear of a settled query once, and of the click", async (page) => {
  await find(page, "dep");
  await find(page, "deploy");
  await options(page).nth(1).click();
  await page.waitForURL("**#other");
  assert.ok(!(await isOpen(page)));
  const urls = ["/docs/page0.html", "/docs/page1.html"];
  assert.deepEqual((await page.evaluate(() => events)).slice(-2), [
    ["chops-search", { query: "deploy", total: 2, stage: "static", urls }],
    ["chops-click", { query: "deploy", url: "/docs/page0.html#other", rank: 1 }],
  ]);
  await find(page, "nothing");
  await page.waitForFunction(() => events.at(-1)[0] === "chops-search");
  assert.equal(await page.evaluate(() => events.at(-1)[1].total), 0);
});

boxTest("a router can take over a click", async (page) => {
  await page.evaluate(() => addEventListener("chops-click", (event) => event.preventDefault()));
  await find(page, "deploy");
  await options(page).nth(1).click();
  assert.deepEqual([new URL(page.url()).hash, await isOpen(page)], ["", false]);
});

boxTest("a click outside the panel closes it", async (page) => {
  await trigger(page).click();
  await page.mouse.click(5, 300);
  assert.ok(!(await isOpen(page)));
});

const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
const VISITORS = { light: {}, dark: { colorScheme: "dark" }, phone: PHONE };
for (const [name, visitor] of Object.entries(VISITORS)) {
  const run = async (page) => {
    assert.deepEqual(await violations(page), []);
    await trigger(page).click();
    assert.deepEqual(await violations(page), []);
    for (const query of ["many", "words", "nothing"]) {
      await find(page, query);
      assert.deepEqual(await violations(page), []);
    }
  };
  boxTest(`axe finds nothing: ${name}`, run, visitor);
}

boxTest(
  "on a phone it fills the screen, and long words do not widen it",
  async (page) => {
    await find(page, "x".repeat(200));
    const panel = page.locator("[part=panel]");
    assert.deepEqual(await panel.boundingBox(), { x: 0, y: 0, ...PHONE.viewport });
    assert.ok(await page.getByRole("listbox").evaluate((e) => e.scrollWidth <= e.clientWidth));
    await page.getByRole("button", { name: "Close" }).tap();
    assert.ok(!(await isOpen(page)));
  },
  PHONE,
);

const SCHEMES = [
  ["the system's dark mode", { colorScheme: "dark" }, "rgb(28, 30, 37)"],
  ["a dark page", { path: "/docs/dark.html" }, "rgb(28, 30, 37)"],
  ["a light page", {}, "rgb(255, 255, 255)"],
  [
    "the site's variables",
    { path: "/docs/themed.html", colorScheme: "dark" },
    "rgb(255, 250, 240)",
  ],
];
for (const [cause, visitor, colour] of SCHEMES) {
  const run = async (page) => {
    await trigger(page).click();
    assert.equal(await background(page), colour);
    await find(page, "deploy");
    assert.deepEqual(await violations(page, "chops-search"), []);
  };
  boxTest(`its colours follow ${cause}`, run, visitor);
}

boxTest(
  "attributes translate its texts",
  async (page) => {
    await page.getByRole("button", { name: "Suchen" }).click();
    await find(page, "nothing");
    assert.match(await status(page), /Nichts zu nothing/);
  },
  { path: "/docs/de.html" },
);

boxTest(
  "an injected box waits for its holder, and follows it when an app redraws it",
  async (page) => {
    assert.ok(!(await page.locator("[part=button]").isVisible()));
    for (let draw = 0; draw < 2; draw++) {
      await page.evaluate(() => {
        const holder = Object.assign(document.createElement("div"), { id: "late" });
        document.querySelector("header").replaceChildren(holder);
      });
      await page.locator("#late [part=button]").waitFor();
    }
    await page.locator("#late").evaluate((holder) => holder.toggleAttribute("hidden"));
    await page.keyboard.press("/");
    assert.ok(await isOpen(page));
    await page.keyboard.press("Escape");
    await page.locator("#late chops-search").waitFor({ state: "attached" });
  },
  { path: "/docs/late.html" },
);
