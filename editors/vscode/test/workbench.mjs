/** What a user does and sees in the workbench. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE = 90_000;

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

  /** Types into Quick Open, and accepts the first row once it is the one wanted. */
  async quickOpen(text, wanted) {
    await eventually(async () => {
      await this.press("Escape", "F1");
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
        await this.press("Escape", "Control+k", "/");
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

  /** Waits for the explanation panel, which is a frame within a frame. */
  explains(pattern) {
    const body = this.page
      .frameLocator("iframe.webview")
      .frameLocator("#active-frame")
      .locator("body");
    return eventually(async () => assert.match(await body.innerText(), pattern));
  }

  async reset() {
    await eventually(async () => {
      if (!(await this.text(".tabs-container"))) return;
      await this.run("View: Revert and Close Editor");
      assert.equal(await this.text(".tabs-container"), "");
    });
    await this.run("Notifications: Clear All Notifications");
  }

  /** With SCREENSHOTS set to a folder, saves a picture there. */
  async screenshot(name) {
    if (!process.env.SCREENSHOTS) return;
    await sleep(1000);
    await this.page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  }
}
