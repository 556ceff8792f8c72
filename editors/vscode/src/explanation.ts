/** Shows an explanation in a panel beside the editor. */

import MarkdownIt from "markdown-it";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { EXPLAIN, type Subject } from "./protocol";

const renderer = new MarkdownIt().disable(["link", "image", "autolink"]);

const HEAD = `<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  body { max-width: 46em; font-size: 14px; line-height: 1.55; }
  ul, ol { padding-left: 1.6em; }
  li { margin: 0.25em 0; }
  hr { border: 0; border-top: 1px solid var(--vscode-panel-border); }
</style>`;

let panel: vscode.WebviewPanel | undefined;

export async function explain(client: LanguageClient, subject: Subject): Promise<void> {
  const { markdown } = await client.sendRequest(EXPLAIN, subject);
  if (panel) {
    panel.reveal(undefined, true);
  } else {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    panel = vscode.window.createWebviewPanel("chops.explanation", "Why this rank", place, {
      localResourceRoots: [],
    });
    panel.onDidDispose(() => {
      panel = undefined;
    });
  }
  const body = renderer.render(markdown);
  panel.webview.html = `<!DOCTYPE html><html><head>${HEAD}</head><body>${body}</body></html>`;
}
