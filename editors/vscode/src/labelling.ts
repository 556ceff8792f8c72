/** Records labelled queries. */

import * as vscode from "vscode";
import {
  type ApplyWorkspaceEditParams,
  type ApplyWorkspaceEditResult,
  ExecuteCommandRequest,
  type LanguageClient,
} from "vscode-languageclient/node";
import { ADD_QUERY_COMMAND, type Subject } from "./protocol";
import { notice } from "./text";

export async function addQuery(client: LanguageClient, { uri, query }: Subject): Promise<void> {
  query ??= await vscode.window.showInputBox({
    title: "Add a labelled query",
    prompt: "What would a reader type to find this page?",
  });
  if (!query?.trim()) return;
  await client.sendRequest(ExecuteCommandRequest.type, {
    command: ADD_QUERY_COMMAND,
    arguments: [{ uri, query }],
  });
}

async function announce(document: vscode.TextDocument): Promise<void> {
  const name = notice(vscode.workspace.asRelativePath(document.uri));
  if (await vscode.window.showInformationMessage(`Added the query to ${name}.`, "Open")) {
    const end = document.lineAt(document.lineCount - 1).range;
    await vscode.window.showTextDocument(document, { selection: end });
  }
}

/** Apply the server's edit to the queries file, and save it unless it holds unsaved work. */
export async function applyAndSave(
  { edit }: ApplyWorkspaceEditParams,
  apply: () => Promise<ApplyWorkspaceEditResult>,
): Promise<ApplyWorkspaceEditResult> {
  const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty);
  const result = await apply();
  const uris = [
    ...Object.keys(edit.changes ?? {}),
    ...(edit.documentChanges ?? []).flatMap((c) => ("textDocument" in c ? c.textDocument.uri : [])),
  ];
  for (const uri of result.applied ? uris : []) {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    if (!unsaved.includes(document)) await document.save();
    void announce(document);
  }
  return result;
}
