/**
 * Shows places behind the picker. It shows read-only copies, because an extension cannot put a
 * tab's scroll position, folds and cursors back exactly once it has moved them.
 */

import * as vscode from "vscode";

export interface Place {
  uri: string;
  line: number;
}

const SCHEME = "chops-preview";
/** Markdown's colours under another name, since a Markdown preview follows any Markdown editor. */
const LANGUAGE = "chops-preview";

/** Sets one search's copies apart from the last one's, which VS Code may still hold. */
let searches = 0;

export function provideCopies(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(copy) {
      const original = copy.with({ scheme: "file", query: "" });
      return (await vscode.workspace.openTextDocument(original)).getText();
    },
  });
}

async function closeCopies({ keepActive = false } = {}): Promise<void> {
  const copies = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.scheme === SCHEME)
    .filter((tab) => !(keepActive && tab.isActive));
  // Taking focus would close the picker, or whatever the user has opened since.
  if (copies.length) await vscode.window.tabGroups.close(copies, true);
}

async function reveal(uri: vscode.Uri, line: number, options: vscode.TextDocumentShowOptions) {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  const editor = await vscode.window.showTextDocument(uri, { ...options, selection });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
  return editor;
}

function activeTabIndex(): number {
  return vscode.window.tabGroups.activeTabGroup.tabs.findIndex((tab) => tab.isActive);
}

export class Preview {
  private readonly search = String(++searches);
  private readonly origin = activeTabIndex();
  /** A group has one preview tab, so a copy must not open as one if the user has theirs. */
  private readonly asPreviewTab = !vscode.window.tabGroups.activeTabGroup.tabs.some(
    (tab) => tab.isPreview,
  );
  private readonly mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
  });
  private wanted: Place | undefined;
  /** Editors open one at a time, so that a slow preview cannot land on top of the choice. */
  private queue = Promise.resolve();

  show(place: Place): void {
    this.wanted = place;
    this.queue = this.queue
      .then(async () => {
        if (place !== this.wanted) return;
        const copy = vscode.Uri.parse(place.uri).with({ scheme: SCHEME, query: this.search });
        const document = await vscode.workspace.openTextDocument(copy);
        if (document.languageId === "markdown") {
          await vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
        }
        const options = { preview: this.asPreviewTab, preserveFocus: true };
        const editor = await reveal(copy, place.line, options);
        editor.setDecorations(this.mark, [editor.selection]);
        await closeCopies({ keepActive: true });
      })
      // A page that cannot be opened is reported if it is chosen.
      .catch(() => {});
  }

  /** Takes the copies away, after opening the chosen place if there is one. */
  async end(chosen?: Place): Promise<void> {
    this.wanted = undefined;
    await this.queue;
    this.mark.dispose();
    try {
      if (chosen) await reveal(vscode.Uri.parse(chosen.uri), chosen.line, { preview: false });
    } finally {
      await closeCopies();
    }
  }

  /** As `end`, and shows the first tab again, even where closing a tab shows its neighbour. */
  async cancel(): Promise<void> {
    await this.end();
    if (this.origin >= 0 && activeTabIndex() !== this.origin) {
      await vscode.commands.executeCommand("workbench.action.openEditorAtIndex", this.origin);
    }
  }
}
