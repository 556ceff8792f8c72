/** Records labelled queries. */

import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";
import { ADD_QUERY_COMMAND, CASES, type Case, type Subject } from "./protocol";
import { label } from "./text";

/** What two spellings of one query have in common. */
function key(query: string): string {
  return query.trim().toLowerCase().replace(/\s+/g, " ");
}

/** Whether the page should replace what a case expects. Undefined if the user backs out. */
async function replaces({ q, expect }: Case): Promise<boolean | undefined> {
  const others = label(expect.join(", "));
  const choices = [
    { label: "Also accept this page", description: `beside ${others}`, replace: false },
    {
      label: "Expect only this page",
      description: `in place of ${others || "finding nothing"}`,
      replace: true,
    },
  ].filter(({ replace }) => replace || expect.length);
  const title = `“${label(q)}” already has a case`;
  return (await vscode.window.showQuickPick(choices, { title }))?.replace;
}

export async function addQuery(client: LanguageClient, { uri, query }: Subject): Promise<void> {
  query ??= await vscode.window.showInputBox({
    title: "Add a labelled query",
    prompt: "What would a reader type to find this page?",
  });
  if (!query?.trim()) return;
  const folderOf = (file: string) => vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(file));
  const { cases } = await client.sendRequest(CASES, {});
  const existing = cases.find((c) => key(c.q) === key(query) && folderOf(c.uri) === folderOf(uri));
  const replace = existing ? await replaces(existing) : false;
  if (replace === undefined) return;
  await client.sendRequest(ExecuteCommandRequest.type, {
    command: ADD_QUERY_COMMAND,
    arguments: [{ uri, query, replace }],
  });
}
