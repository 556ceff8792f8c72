/** The `chops.serverPath` setting: which program it gives, and what to do when that is wrong. */

import * as vscode from "vscode";
import { locate } from "./locate";
import type { Fault } from "./server";
import { notice } from "./text";

export const SERVER_PATH = "chops.serverPath";

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

function setting(): string {
  return vscode.workspace.getConfiguration().get(SERVER_PATH, "").trim();
}

export function findProgram(): string | undefined {
  return locate(setting(), workspaceFolders());
}

function describe(fault: Fault, command: string): string {
  const flaw = {
    missing: "is not a program",
    wrong: "did not start as the chops-lsp server",
    silent: "has not answered",
  }[fault];
  if (setting()) return `The setting ${SERVER_PATH} names “${notice(setting())}”, which ${flaw}.`;
  if (command) return `“${notice(command)}” ${flaw}. The setting ${SERVER_PATH} can name another.`;
  return "Chops needs its server. Clone chops-lsp, then run: pipx install /path/to/chops-lsp";
}

export async function reportFault(fault: Fault, command: string): Promise<void> {
  const actions = new Map([
    ["Try Again", "chops.restart"],
    ["Set Path", "chops.setPath"],
  ]);
  if (command) actions.set("Show Log", "chops.showLog");
  const choice = await vscode.window.showWarningMessage(
    describe(fault, command),
    ...actions.keys(),
  );
  const action = choice && actions.get(choice);
  if (action) await vscode.commands.executeCommand(action);
}

/** Asks, because a remote window's settings page hides a machine's setting under another tab. */
export async function setPath(): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: "Path of the chops-lsp program",
    prompt: "Leave it empty to look in the workspace's .venv and venv, then on PATH.",
    value: setting(),
    ignoreFocusOut: true,
    validateInput: (text) =>
      !text.trim() || locate(text.trim(), workspaceFolders()) ? null : "There is no such program.",
  });
  if (typed === undefined) return;
  // A change of the setting restarts the server by itself.
  if (typed.trim() === setting()) return vscode.commands.executeCommand("chops.restart");
  const settings = vscode.workspace.getConfiguration();
  const { Global, Workspace } = vscode.ConfigurationTarget;
  const target = settings.inspect(SERVER_PATH)?.workspaceValue === undefined ? Global : Workspace;
  await settings.update(SERVER_PATH, typed.trim(), target);
}
