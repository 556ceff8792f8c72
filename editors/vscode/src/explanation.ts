/** Shows an explanation in a panel beside the editor, and keeps it true as pages change. */

import MarkdownIt from "markdown-it";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { EXPLAIN, type Subject } from "./protocol";
import { coalesced } from "./refresh";
import type { Server } from "./server";
import { reason } from "./text";

const renderer = new MarkdownIt().disable(["link", "image", "autolink"]);

const HEAD = `<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  body { max-width: 46em; font-size: 14px; line-height: 1.5; overflow-wrap: break-word; }
  ul, ol { padding-left: 1.4em; }
  li { margin: 0.25em 0; }
  li li { color: var(--vscode-descriptionForeground); }
  hr { border: 0; border-top: 1px solid var(--vscode-panel-border); }
  table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 0.2em 0 0.2em 0.9em; border-bottom: 1px solid var(--vscode-panel-border); }
  th:first-child, td:first-child { padding-left: 0; }
  th { vertical-align: bottom; }
  tbody tr:last-child td { font-weight: bold; border-bottom: 0; }
</style>`;

const NO_SERVER = "The server is not running. The explanation returns when it is.";

export class ExplanationPanel {
  private panel: vscode.WebviewPanel | undefined;
  private subject: Subject | undefined;
  private readonly subscription: vscode.Disposable;

  constructor(private readonly server: Server) {
    const refresh = coalesced(
      () => this.refresh(),
      (error) => this.draw(`<p>${renderer.utils.escapeHtml(reason(error))}</p>`),
    );
    this.subscription = server.onDidChange(refresh);
  }

  async show(client: LanguageClient, asked: Subject): Promise<void> {
    const { markdown, subject } = await client.sendRequest(EXPLAIN, asked);
    this.subject = subject;
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.panel = vscode.window.createWebviewPanel("chops.explanation", "Why this rank", place, {
        localResourceRoots: [],
      });
      this.panel.onDidDispose(() => {
        this.panel = this.subject = undefined;
      });
    }
    this.draw(renderer.render(markdown));
  }

  private async refresh(): Promise<void> {
    const { subject } = this;
    if (!subject) return;
    const reply = await this.server.running?.sendRequest(EXPLAIN, subject);
    if (subject === this.subject) this.draw(renderer.render(reply?.markdown ?? NO_SERVER));
  }

  private draw(body: string): void {
    if (!this.panel) return;
    this.panel.webview.html = `<!DOCTYPE html><html><head>${HEAD}</head><body>${body}</body></html>`;
  }

  dispose(): void {
    this.subscription.dispose();
    this.panel?.dispose();
  }
}
