/** Starts code-server with the built .vsix installed, and Chromium to drive it. */

import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { eventually, Workbench } from "./workbench.mjs";

const here = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const SERVER = process.env.CHOPS_LSP ?? here("../../../.venv/bin/chops-lsp");
export const SITE = here("../../../fixtures/site");
export const FIELD_GUIDE = here("../../../fixtures/editors");

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.lightbulb.enabled": "off",
  "editor.minimap.enabled": false,
  "editor.wordWrap": "on",
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "window.commandCenter": false,
  "window.title": "Ferrule docs",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function write(file, text, mode) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode });
}

export function scratch() {
  return fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "chops-")));
}

function which(name) {
  return execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
}

/** Opens `folder`. Programs in `<home>/bin` are on the editor's PATH, and no other chops-lsp is. */
export async function launch(home, folder, { server, settings = {}, trusted = true } = {}) {
  const program = which("code-server");
  const inHome = (name) => path.join(home, name);
  const folders = process.env.PATH.split(":").filter((f) => !fs.existsSync(`${f}/chops-lsp`));
  const env = {
    ...process.env,
    PATH: [inHome("bin"), ...folders].join(":"),
    XDG_DATA_HOME: inHome("data"),
    EXTENSIONS_GALLERY: "{}",
    // Keeps the login shell's PATH out of the extension host.
    VSCODE_CLI: "1",
  };
  write(inHome("user/User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
  // A remote window takes a machine's settings from here, and drops them from the user's file.
  write(inHome("user/Machine/settings.json"), JSON.stringify({ "chops.serverPath": server }));
  write(inHome("config.yaml"), "auth: none\nbind-addr: 127.0.0.1:0\n");
  const places = [
    ...["--config", inHome("config.yaml")],
    ...["--user-data-dir", inHome("user")],
    ...["--extensions-dir", inHome("extensions")],
  ];
  execFileSync(program, [...places, "--install-extension", here("../chops-lsp.vsix")], { env });

  const flags = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  if (trusted) flags.push("--disable-workspace-trust");
  const child = spawn(program, [...places, ...flags], { env, detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  // Extension hosts and language servers outlive code-server, so its whole group is ended.
  let ended = false;
  const end = () => {
    if (!ended && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
    ended = true;
  };
  process.on("exit", end);
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

  let browser;
  const close = async () => {
    await browser?.close();
    end();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  };
  try {
    const address = await eventually(() => {
      const found = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output);
      if (!found) throw new Error(`code-server is not listening:\n${output}`);
      return found[1];
    });
    browser = await chromium.launch({
      executablePath: which("chromium"),
      args: ["--disable-gpu", "--disable-background-networking"],
    });
    const page = await browser.newPage({ viewport: { width: 1200, height: 680 } });
    page.setDefaultTimeout(120_000);
    await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    page.setDefaultTimeout(15_000);
    return { code: new Workbench(page), close };
  } catch (error) {
    await close();
    throw error;
  }
}
