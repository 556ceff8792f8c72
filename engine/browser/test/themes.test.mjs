// The injected box on real themes. THEMED_SITES names a folder of built sites, each exported with
// --inject; .ci/browser builds them. SCREENSHOTS names a folder to put pictures of each in.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import * as chromium from "./chromium.mjs";

const { field, isOpen, options, trigger, violations } = chromium;
const { THEMED_SITES, SCREENSHOTS } = process.env;
const VISITORS = {
  light: { viewport: { width: 1280, height: 720 } },
  dark: { viewport: { width: 1280, height: 720 }, colorScheme: "dark" },
  phone: { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true },
};
/** Keys that themes take for their own shortcuts. */
const THEME_KEYS = "s f n p , . / ?";

const browser = await chromium.launch();
after(() => browser.close());

/** The longest page, which has sections and links, and the path at which its site is served. */
function entryOf(root) {
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".html"));
  const pages = files
    .map((file) => ({ file, text: readFileSync(join(root, file), "utf8") }))
    .filter(
      ({ file, text }) =>
        text.includes("<chops-search") && !/^_|404|print|(gen|mod)index/.test(file),
    )
    .sort((a, b) => b.text.split("<h2").length - a.text.split("<h2").length);
  const base = pages[0].text.match(/src="(\/[^"]*)chops\/box\.js"/)?.[1] ?? "/";
  return { base, path: base + pages[0].file.replace(/index\.html$/, "") };
}

for (const name of THEMED_SITES ? readdirSync(THEMED_SITES) : []) {
  const root = join(THEMED_SITES, name);
  const { base, path } = entryOf(root);

  for (const [kind, visitor] of Object.entries(VISITORS)) {
    test(`${name}, ${kind}`, async (context) => {
      const site = await chromium.host(chromium.folder(root, base));
      const page = await chromium.visit(browser, site.origin + path, visitor);
      context.after(() => Promise.all([page.close(), site.close()]));
      const shoot = (step) =>
        SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, `${name}-${kind}-${step}.png`) });

      await page.locator("chops-search:is([placed], [floating])").waitFor({ state: "attached" });
      if (kind !== "phone") await trigger(page).waitFor();
      await shoot("closed");
      const heading = await page.locator(":is(main, article, [role=main]) h2:visible").last();
      const query = (await heading.innerText()).replace(/[^\p{L}\p{N} ._]/gu, " ").trim();

      for (const key of ["/", "Control+k"]) {
        await page.keyboard.press(key);
        await page.keyboard.type(THEME_KEYS);
        await page.keyboard.press("ArrowLeft");
        await page.keyboard.press("ArrowRight");
        assert.equal(await field(page).inputValue(), THEME_KEYS);
        await page.keyboard.press("Escape");
        assert.ok(!(await isOpen(page)));
        assert.equal(await page.locator(":modal, .VPLocalSearchBox").count(), 0);
        assert.equal(new URL(page.url()).pathname, path);
      }

      await page.keyboard.press("/");
      await field(page).fill(query);
      await page.locator("chops-search .panel:not(.busy) [role=option]").first().waitFor();
      await shoot("open");
      assert.deepEqual(await violations(page, "chops-search"), []);
      const target = new URL(
        await options(page)
          .first()
          .evaluate((link) => link.href),
      );
      await page.keyboard.press("Enter");
      const route = (url) => url.pathname.replace(/(\.html|\/)$/, "") + url.hash;
      await page.waitForURL((url) => route(url) === route(target));
      assert.ok(!(await isOpen(page)));

      // The theme's own router may now swap the page, and the box must outlive that.
      await page.locator("chops-search:is([placed], [floating])").waitFor({ state: "attached" });
      const from = new URL(page.url()).pathname;
      await page.evaluate(() => {
        const isOther = (link) =>
          link.origin === location.origin &&
          !/404|print|_sources|_modules|search|index\.html/.test(link.pathname) &&
          !location.pathname.startsWith(link.pathname);
        [...document.links].find(isOther).click();
      });
      await page.waitForURL((url) => url.pathname !== from);
      await page.locator("chops-search:is([placed], [floating])").waitFor({ state: "attached" });
      await page.keyboard.press("Control+k");
      assert.ok(await isOpen(page));
      assert.equal(await page.locator("chops-search").count(), 1);
      // Some themes miss a script from a CDN, which these tests do not reach.
      const ours = page.faults.filter((fault) => !/is not defined|Failed to fetch/.test(fault));
      assert.deepEqual(ours, []);
    });
  }
}
