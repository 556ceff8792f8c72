/** What a user does and sees in the workbench. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE = Number(process.env.PATIENCE ?? 90) * 1000;

/** Repeats `check` until it stops throwing. */
export async function eventually(check, patience = PATIENCE) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(150);
    }
  }
}

const plain = (text) => text.replaceAll("\u200b", "").replaceAll("\u00a0", " ");

export class Workbench {
  constructor(page) {
    this.page = page;
    this.input = page.locator(".quick-input-box input");
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async text(selector) {
    const texts = await this.page.locator(selector).filter({ visible: true }).allInnerTexts();
    return plain(texts.join("\n"));
  }

  sees(selector, pattern, patience) {
    return eventually(async () => assert.match(await this.text(selector), pattern), patience);
  }

  lacks(selector, pattern) {
    return eventually(async () => assert.doesNotMatch(await this.text(selector), pattern));
  }

  /** Repeats a harmless action until it has an effect: keys are lost while focus moves. */
  until(action, selector, pattern) {
    return eventually(async () => {
      await action();
      await this.sees(selector, pattern, 5000);
    });
  }

  /** The rows of the open picker, from the top. */
  async rows() {
    const rows = await this.page
      .locator(".quick-input-list .monaco-list-row")
      .evaluateAll((all) =>
        all
          .sort((a, b) => a.dataset.index - b.dataset.index)
          .map((row) =>
            [".label-name", ".label-description", ".quick-input-list-label-meta"].map(
              (part) => row.querySelector(part)?.textContent ?? "",
            ),
          ),
      );
    return rows.map((row) => {
      const [label, description, detail] = row.map(plain);
      return { label, description, detail };
    });
  }

  /** Closes whatever is open. A search closes only once its previews have. */
  async dismiss() {
    await this.press("Escape");
    await this.input.waitFor({ state: "hidden", timeout: 5000 });
  }

  /** Chooses the row of the open picker that holds `text`. */
  async choose(text) {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).click();
  }

  async answer(prompt, text) {
    await this.sees(".quick-input-widget", prompt);
    await this.input.fill(text);
    await this.press("Enter");
  }

  async click(button) {
    await eventually(() =>
      this.page.getByRole("button", { name: button, exact: true }).first().click(),
    );
  }

  /** Runs the quick fix at the cursor whose title matches. */
  async fix(title, { lightbulb = false } = {}) {
    const bulb = this.page.locator('.lightBulbWidget, [class*="codicon-gutter-lightbulb"]');
    const openMenu = async () => {
      await this.press("Escape");
      if (lightbulb) await bulb.filter({ visible: true }).first().click({ timeout: 5000 });
      else await this.press("Control+.");
    };
    await this.until(openMenu, ".action-widget", title);
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    // The menu ignores the mouse until it has moved.
    const { x, y } = await row.boundingBox();
    await this.page.mouse.move(x + 40, y + 10, { steps: 3 });
    await row.click();
  }

  explorerRow(name) {
    const label = this.page.getByText(name, { exact: true });
    return this.page.locator(".explorer-folders-view .monaco-list-row", { has: label });
  }

  /** Renames a file or folder in the Explorer, without opening it. */
  async rename(name, to) {
    const box = this.page.locator(".explorer-folders-view input");
    await eventually(async () => {
      await this.press("Escape");
      await this.explorerRow(name).click({ button: "right" });
      await this.page.getByRole("menuitem", { name: "Rename" }).waitFor({ timeout: 5000 });
      await this.press("Escape", "F2");
      await box.waitFor({ timeout: 5000 });
      assert.equal(await box.inputValue(), name);
    });
    await box.fill(to);
    await box.press("Enter");
  }

  /** Each tab's name, with a mark on the active one and on a preview tab. */
  tabs() {
    return this.page.locator(".tab").evaluateAll((all) =>
      all.map((tab) => {
        const marks = [tab.matches(".active") && "*", tab.querySelector(".italic") && "?"];
        return tab.querySelector(".label-name").textContent + marks.filter(Boolean).join("");
      }),
    );
  }

  hasFocusIn(selector) {
    return eventually(async () => {
      assert.ok(await this.page.evaluate((s) => !!document.activeElement.closest(s), selector));
    });
  }

  /** Types into Quick Open, and accepts the first row once it is the one wanted. */
  async quickOpen(text, wanted) {
    await eventually(async () => {
      await this.dismiss();
      await this.press("F1");
      await this.input.fill(text, { timeout: 5000 });
      await eventually(async () => {
        const { label } = (await this.rows())[0];
        assert.ok(label.startsWith(wanted), `“${label}” is offered for “${text}”`);
      }, 5000);
      // The picker closes if focus moves, and Enter would then go to an editor.
      await this.input.waitFor({ timeout: 1000 });
      await this.input.press("Enter", { timeout: 5000 });
    });
  }

  run(command) {
    return this.quickOpen(`>${command}`, command);
  }

  async open(file, line = 1) {
    const name = file.split("/").at(-1);
    await eventually(async () => {
      await this.quickOpen(`${file}:${line}`, name);
      await this.isAt(name, line, 10_000);
    });
  }

  isAt(name, line, patience) {
    return eventually(async () => {
      assert.equal(await this.text(".active .tab.active .label-name"), name);
      assert.match(await this.text(".statusbar"), new RegExp(`Ln ${line},`));
    }, patience);
  }

  async search(query) {
    await this.until(
      async () => {
        await this.dismiss();
        await this.press("Control+k", "/");
        await this.page.getByPlaceholder("Search the docs").waitFor({ timeout: 5000 });
      },
      ".quick-input-list",
      /\w/,
    );
    await this.input.fill(query);
  }

  hover(pattern) {
    return this.until(
      () => this.press("Escape", "Control+k", "Control+i"),
      ".monaco-hover",
      pattern,
    );
  }

  async clickLens(text) {
    const lens = this.page.locator(".codelens-decoration a", { hasText: text });
    await eventually(() => lens.filter({ visible: true }).first().click());
  }

  /** A panel or a Markdown preview, which is a frame within a frame. */
  get webview() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  explains(pattern, part = "body") {
    const shown = this.webview.locator(part);
    return eventually(async () => assert.match(await shown.innerText(), pattern));
  }

  async reset() {
    await eventually(async () => {
      if (!(await this.text(".tabs-container"))) return;
      await this.run("View: Revert and Close Editor");
      assert.equal(await this.text(".tabs-container"), "");
    });
    await this.run("Notifications: Clear All Notifications");
  }

  /** The runner holds a failure's cause back until the whole run has ended. */
  async showFailure({ name, error }) {
    if (!error) return;
    console.error(error.cause?.stack ?? error.stack);
    const status = this.page.locator(".statusbar-item", { hasText: "Chops" });
    console.error(await status.evaluateAll((items) => items.map((item) => item.ariaLabel)));
    await this.screenshot(`failed ${name}`);
  }

  /** With SCREENSHOTS set to a folder, saves a picture there. */
  async screenshot(name) {
    if (!process.env.SCREENSHOTS) return;
    await sleep(1000);
    await this.page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  }
}
