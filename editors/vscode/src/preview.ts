/** Shows hits behind the picker, and puts the editors back afterwards. */

import * as vscode from "vscode";
import type { Hit } from "./protocol";

function textTabs(): [string, vscode.Tab][] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap((tab) =>
      tab.input instanceof vscode.TabInputText ? [[tab.input.uri.toString(), tab]] : [],
    );
}

async function reveal(hit: Hit, preview: boolean): Promise<vscode.TextEditor> {
  const selection = new vscode.Range(hit.snippetLine - 1, 0, hit.snippetLine - 1, 0);
  const options = { preview, preserveFocus: preview, selection };
  const editor = await vscode.window.showTextDocument(vscode.Uri.parse(hit.uri), options);
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
  return editor;
}

export class Preview {
  private readonly origin = vscode.window.activeTextEditor;
  private readonly selection = this.origin?.selection;
  private readonly top = this.origin?.visibleRanges[0];
  private readonly wasPreview = vscode.window.tabGroups.activeTabGroup.activeTab?.isPreview;
  private readonly wereOpen = new Set(textTabs().map(([uri]) => uri));
  private readonly shown = new Set<string>();
  private readonly mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
  });
  private wanted: Hit | undefined;
  /** Editors open one at a time, so that a slow preview cannot land on top of the choice. */
  private queue = Promise.resolve();

  show(hit: Hit): void {
    this.wanted = hit;
    this.queue = this.queue
      .then(async () => {
        if (hit !== this.wanted) return;
        const editor = await reveal(hit, true);
        this.shown.add(editor.document.uri.toString());
        editor.setDecorations(this.mark, [editor.selection]);
      })
      // A page that cannot be opened is reported if it is chosen.
      .catch(() => {});
  }

  /** Open the chosen hit, or with none return to where the search began. */
  async end(chosen: Hit | undefined): Promise<void> {
    this.wanted = undefined;
    await this.queue;
    this.mark.dispose();
    if (chosen) {
      this.shown.delete((await reveal(chosen, false)).document.uri.toString());
    } else if (this.origin && this.shown.size) {
      const editor = await vscode.window.showTextDocument(this.origin.document.uri, {
        viewColumn: this.origin.viewColumn,
        selection: this.selection,
        preview: this.wasPreview,
        // Taking focus would close whatever the user has opened since.
        preserveFocus: true,
      });
      if (this.top) editor.revealRange(this.top, vscode.TextEditorRevealType.AtTop);
    }
    const strays = textTabs()
      .filter(([uri, tab]) => this.shown.has(uri) && !this.wereOpen.has(uri) && !tab.isDirty)
      .map(([, tab]) => tab);
    await vscode.window.tabGroups.close(strays, true);
  }
}
