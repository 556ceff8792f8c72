/**
 * Saves the server's edits to files that the user is not looking at, which would otherwise be
 * missing from the next commit. A file that held unsaved work is left for the user to save.
 */

import * as vscode from "vscode";
import type { LanguageClient, Middleware } from "vscode-languageclient/node";
import { notice } from "./text";

const SAVE_COMMAND = "chops.saveEdited";

interface Change {
  uri: vscode.Uri;
  start: vscode.Position;
  hadUnsavedWork: boolean;
}

function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
}

function isActive(uri: vscode.Uri): boolean {
  return vscode.window.activeTextEditor?.document.uri.toString() === uri.toString();
}

/** To be called before the edit is applied. */
function changesOf(edit: vscode.WorkspaceEdit | null | undefined): Change[] {
  return (edit?.entries() ?? []).map(([uri, [first]]) => ({
    uri,
    start: first?.range.start ?? new vscode.Position(0, 0),
    hadUnsavedWork: openDocument(uri)?.isDirty ?? false,
  }));
}

async function save(changes: Change[]): Promise<void> {
  for (const { uri } of changes.filter((change) => !change.hadUnsavedWork)) {
    const document = openDocument(uri);
    if (document?.isDirty) await document.save();
  }
}

async function announce(title: string, changes: Change[]): Promise<void> {
  const change = changes.find(({ uri }) => !isActive(uri));
  if (!change) return;
  const state = openDocument(change.uri)?.isDirty ? "not saved" : "saved";
  if (await vscode.window.showInformationMessage(`${notice(title)} (${state})`, "Open")) {
    const selection = new vscode.Range(change.start, change.start);
    await vscode.window.showTextDocument(change.uri, { selection });
  }
}

async function saveAndAnnounce(title: string, changes: Change[]): Promise<void> {
  await save(changes);
  void announce(title, changes);
}

/** An action's command runs after its edit. */
function savingAfter<Action extends vscode.CodeAction | vscode.Command>(action: Action): Action {
  if (!("edit" in action) || action.command) return action;
  const { title, edit } = action;
  const changes = changesOf(edit);
  if (changes.every(({ uri }) => isActive(uri))) return action;
  const command = { title, command: SAVE_COMMAND, arguments: [title, changes] };
  return Object.assign(action, { command });
}

export class Saving {
  private beforeRename: Change[] = [];
  /** Files that were saved after a rename, and have not been edited since. */
  private readonly followers = new Set<string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.commands.registerCommand(SAVE_COMMAND, saveAndAnnounce),
    vscode.workspace.onDidRenameFiles(() => this.afterRename()),
    vscode.workspace.onDidChangeTextDocument((event) => this.followUndo(event)),
  );

  constructor(private readonly client: () => LanguageClient | undefined) {}

  readonly middleware: Middleware = {
    provideCodeActions: async (document, range, context, token, next) => {
      const actions = await next(document, range, context, token);
      // Actions on save run for files that are not active, and are saved anyway.
      return isActive(document.uri) ? actions?.map(savingAfter) : actions;
    },
    resolveCodeAction: async (action, token, next) => {
      const resolved = await next(action, token);
      return resolved && savingAfter(resolved);
    },
    workspace: {
      willRenameFiles: async (event, next) => {
        const edit = await next(event);
        this.beforeRename = changesOf(edit);
        // A saved file with no tab would be dropped at once, and its undo history with it.
        const held = this.beforeRename.map(({ uri }) => vscode.workspace.openTextDocument(uri));
        await Promise.allSettled(held);
        return edit;
      },
      handleApplyEdit: async (params, next) => {
        const converter = this.client()?.protocol2CodeConverter;
        const changes = changesOf(await converter?.asWorkspaceEdit(params.edit));
        const result = await next(params, new vscode.CancellationTokenSource().token);
        if (result instanceof Error) throw result;
        if (result.applied) await saveAndAnnounce(params.label ?? "Edited", changes);
        return result;
      },
    },
  };

  private async afterRename(): Promise<void> {
    const changes = this.beforeRename.filter((change) => !change.hadUnsavedWork);
    this.beforeRename = [];
    await save(changes);
    for (const { uri } of changes) this.followers.add(uri.toString());
  }

  /** Undoing a rename in the Explorer undoes its edits too, and nothing else would save that. */
  private followUndo({ document, reason, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const uri = document.uri.toString();
    if (!contentChanges.length || !this.followers.has(uri)) return;
    if (reason === undefined || isActive(document.uri)) this.followers.delete(uri);
    else void document.save();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
