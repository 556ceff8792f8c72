/** Binds the commands and views to the server. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { CaseTests } from "./cases";
import { ExplanationPanel } from "./explanation";
import { addQuery } from "./labelling";
import { cancelSearch, pick } from "./picker";
import { provideCopies } from "./preview";
import { SERVER_PATH, setPath } from "./program";
import { ADD_QUERY_COMMAND, EXPLAIN_COMMAND } from "./protocol";
import { Saving } from "./saving";
import { Server } from "./server";
import { assistSettings } from "./settings";
import { StatusItem } from "./status";
import { keepOrder } from "./symbols";
import { padTables, reason } from "./text";

let server: Server | undefined;

async function withClient(action: (client: LanguageClient) => Promise<void>): Promise<void> {
  try {
    const client = await server?.demand();
    if (client) await action(client);
  } catch (error) {
    void vscode.window.showErrorMessage(`Chops: ${reason(error)}`);
  }
}

async function search(client: LanguageClient, panel: ExplanationPanel): Promise<void> {
  const choice = await pick(client);
  if (!choice) return;
  const subject = { uri: choice.hit.pageUri, query: choice.query };
  if (choice.action === "explain") await panel.show(client, subject);
  if (choice.action === "label") await addQuery(client, subject);
}

function activePage(): string {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) throw new Error("Open a page first.");
  return document.uri.toString();
}

async function explainPage(client: LanguageClient, panel: ExplanationPanel): Promise<void> {
  const uri = activePage();
  const query = await vscode.window.showInputBox({
    title: "Explain this page's rank",
    prompt: "For which query? Leave it empty for the page's labelled queries.",
  });
  if (query !== undefined) await panel.show(client, { uri, query: query.trim() });
}

export function activate(context: vscode.ExtensionContext): void {
  const saving = new Saving(() => server?.running);
  const started: Server = new Server({
    ...saving.middleware,
    provideWorkspaceSymbols: keepOrder,
    async provideHover(document, position, token, next) {
      const hover = await next(document, position, token);
      for (const part of hover?.contents ?? []) {
        if (part instanceof vscode.MarkdownString) part.value = padTables(part.value);
      }
      return hover;
    },
    // Lenses name the server's commands, which can neither prompt nor show Markdown.
    executeCommand(command, args, next) {
      if (command === EXPLAIN_COMMAND) return withClient((client) => panel.show(client, args[0]));
      if (command === ADD_QUERY_COMMAND) return withClient((client) => addQuery(client, args[0]));
      return next(command, args);
    },
  });
  server = started;
  const status = new StatusItem();
  const panel = new ExplanationPanel(started);
  const commands = {
    "chops.search": () => withClient((client) => search(client, panel)),
    "chops.cancelSearch": cancelSearch,
    "chops.explainPage": () => withClient((client) => explainPage(client, panel)),
    "chops.labelPage": () => withClient((client) => addQuery(client, { uri: activePage() })),
    "chops.showCases": () => vscode.commands.executeCommand("workbench.view.testing.focus"),
    "chops.restart": () => started.restart(),
    "chops.setPath": setPath,
    "chops.showLog": () => started.log.show(),
  };
  context.subscriptions.push(
    started.log,
    status,
    saving,
    panel,
    provideCopies(),
    started.onDidChange((condition) => status.show(condition)),
    new CaseTests(started),
    assistSettings(),
    ...Object.entries(commands).map(([id, run]) => vscode.commands.registerCommand(id, run)),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(SERVER_PATH)) void started.restart();
    }),
  );
  void started.restart();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
