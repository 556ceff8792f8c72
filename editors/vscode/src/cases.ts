/** Labelled queries in the Testing view. The server judges them; a run only reports. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { CASES, type Case, EXPLAIN } from "./protocol";
import { coalesced } from "./refresh";
import type { Server } from "./server";
import { label, padTables, reason } from "./text";

function isFailure(row: Case): boolean {
  return row.gate && row.verdict !== null && row.verdict !== "pass";
}

export class CaseTests {
  private readonly controller = vscode.tests.createTestController("chops", "Labelled queries");
  private readonly profile = this.controller.createRunProfile(
    "Evaluate",
    vscode.TestRunProfileKind.Run,
    (request) => this.run(request),
    true,
  );
  private readonly subscription: vscode.Disposable;
  private cases: Case[] = [];
  private reported = "";

  constructor(private readonly server: Server) {
    const refresh = coalesced(
      () => this.report(),
      (error) => server.log.warn(`Labelled queries: ${reason(error)}`),
    );
    this.subscription = server.onDidChange((condition) => {
      if (condition === "starting") this.controller.invalidateTestResults();
      if (typeof condition === "string") this.reported = "";
      if (condition !== "starting") void refresh();
    });
  }

  private async run(request: vscode.TestRunRequest): Promise<void> {
    await this.server.demand();
    await this.report(request);
  }

  private async report(request?: vscode.TestRunRequest): Promise<void> {
    const client = this.server.running;
    if (!client) return this.withdraw(request);
    const { pending, cases } = await client.sendRequest(CASES, {});
    // Margins move with every edit, and alone are not worth another entry in the run history.
    const state = JSON.stringify(
      cases.map((c) => [c.uri, c.line, c.q, c.kind, c.verdict, c.message]),
    );
    // Verdicts that are pending are reported when the server announces them.
    if (pending && request) this.reported = "";
    if (pending || (!request && state === this.reported)) return;

    const messages = new Map<Case, vscode.TestMessage>();
    for (const row of cases.filter(isFailure)) messages.set(row, await failure(client, row));
    this.reported = state;
    this.show(cases, messages, request);
  }

  /** With no server, nothing is known to pass. */
  private withdraw(request?: vscode.TestRunRequest): void {
    const unjudged = this.cases.map((row) => ({ ...row, verdict: null, regression: false }));
    this.show(unjudged, new Map(), request);
    for (const [, file] of this.controller.items) file.description = "not run: no server";
  }

  private show(
    cases: Case[],
    messages: Map<Case, vscode.TestMessage>,
    request?: vscode.TestRunRequest,
  ): void {
    this.cases = cases;
    const items = this.list(cases);
    if (!cases.length) return;

    const quiet = new vscode.TestRunRequest(undefined, undefined, this.profile, false, true);
    const run = this.controller.createTestRun(request ?? quiet, "Labelled queries", false);
    for (const [row, item] of items) {
      const message = messages.get(row);
      if (message) run.failed(item, message);
      else if (row.verdict === "pass") run.passed(item);
      else run.skipped(item);
    }
    run.end();
  }

  /** Rebuild the tree: a node for each file, and under it the cases. */
  private list(cases: Case[]): Map<Case, vscode.TestItem> {
    const files = new Map<string, vscode.TestItem>();
    const items = new Map<Case, vscode.TestItem>();
    for (const row of cases) {
      const uri = vscode.Uri.parse(row.uri);
      const name = label(vscode.workspace.asRelativePath(uri));
      const file = files.get(row.uri) ?? this.controller.createTestItem(row.uri, name, uri);
      files.set(row.uri, file);
      // The id follows the query, so that a case keeps its history when lines move.
      let id = JSON.stringify(row.q);
      while (file.children.get(id)) id += "+";
      const item = this.controller.createTestItem(id, label(row.q), uri);
      item.range = new vscode.Range(row.line - 1, 0, row.line - 1, 0);
      const notes = [row.kind, row.regression && "regressed", !row.gate && "known failure"];
      item.description = label(notes.filter(Boolean).join(" · "));
      file.children.add(item);
      items.set(row, item);
    }
    this.controller.items.replace([...files.values()]);
    return items;
  }

  dispose(): void {
    this.subscription.dispose();
    this.controller.dispose();
  }
}

async function failure(client: LanguageClient, row: Case): Promise<vscode.TestMessage> {
  const { markdown } = await client.sendRequest(EXPLAIN, { uri: row.uri, query: row.q });
  const message = new vscode.TestMessage(new vscode.MarkdownString(padTables(markdown)));
  const line = new vscode.Position(row.line - 1, 0);
  message.location = new vscode.Location(vscode.Uri.parse(row.uri), line);
  return message;
}
