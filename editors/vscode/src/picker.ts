/** The live search picker. The built-in one sends a single word and re-sorts the answer. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type Place, Preview } from "./preview";
import { type Hit, SEARCH } from "./protocol";
import { label, reason } from "./text";

export interface Choice {
  action: "open" | "explain" | "label";
  hit: Hit;
  query: string;
}

interface Row extends vscode.QuickPickItem {
  hit?: Hit;
  place?: Place;
}

const WHY = { iconPath: new vscode.ThemeIcon("question"), tooltip: "Why this rank?" };
const SAVE = { iconPath: new vscode.ThemeIcon("beaker"), tooltip: "Save as a labelled query" };
/** About how many characters of a snippet fit in a row, and how many to keep before a match. */
const VISIBLE = 75;
const LEAD = 30;
/** An em space, since a label's ordinary leading spaces are trimmed. */
const INDENT = "\u2003";
/** While this context is set, Escape runs `cancelSearch`. */
const SEARCHING = "chops.searching";

let lastQuery = "";
/** The next search begins from the editor that the last one puts back. */
let restored = Promise.resolve();
let cancel: (() => Promise<void>) | undefined;

/**
 * A picker gives focus back to whatever had it, but only if that is in sight as the picker closes.
 * So the previews go first.
 */
export async function cancelSearch(): Promise<void> {
  await (cancel ? cancel() : vscode.commands.executeCommand("workbench.action.closeQuickOpen"));
}

/** The snippet, from late enough that its first match is in sight. */
function excerpt({ snippet, highlights: [first] }: Hit): string {
  if (!first || first[1] <= VISIBLE) return snippet;
  const rest = [...snippet].slice(Math.max(0, first[0] - LEAD)).join("");
  return `…${rest.replace(/^\S{0,15}\s/, "")}`;
}

/** The page at its best passage, and under it the other sections that answer. */
function rowsOf(hit: Hit, query: string): Row[] {
  const page = {
    hit,
    place: { uri: hit.uri, line: hit.snippetLine },
    label: label(hit.heading ? `${hit.title} › ${hit.heading}` : hit.title),
    description: label(hit.path),
    detail: label(excerpt(hit)),
    buttons: query ? [WHY, SAVE] : [],
    alwaysShow: true,
  };
  const sections = hit.sections.slice(1).map((section) => ({
    hit,
    place: section,
    label: `${INDENT}› ${label(section.heading || "Top of the page")}`,
    alwaysShow: true,
  }));
  return [page, ...sections];
}

async function rows(client: LanguageClient, query: string): Promise<Row[]> {
  try {
    const { results } = await client.sendRequest(SEARCH, { query });
    if (results.length) return results.flatMap((hit) => rowsOf(hit, query));
    return [{ label: "$(info) No page matches", alwaysShow: true }];
  } catch (error) {
    return [{ label: `$(warning) ${reason(error)}`, alwaysShow: true }];
  }
}

function createPicker(): vscode.QuickPick<Row> {
  const picker = vscode.window.createQuickPick<Row>();
  picker.placeholder =
    'Search the docs: words, a question, "an exact phrase", tag:name, path:folder';
  // Proposed API, but the only way to stop labels that match the query from jumping ahead.
  try {
    Object.assign(picker, { sortByLabel: false });
  } catch {
    // A build that refuses it still shows every result.
  }
  return picker;
}

export async function pick(client: LanguageClient): Promise<Choice | undefined> {
  await restored.catch(() => {});
  const picker = createPicker();
  const preview = new Preview();
  let choice: Choice | undefined;
  let chosen: Place | undefined;
  let open = true;
  /** The query whose results are on show. */
  let answered: string | undefined;
  let searching = Promise.resolve();

  // One request at a time: keys typed meanwhile are covered by the next.
  function search(): void {
    picker.busy = true;
    searching = searching.then(async () => {
      const query = picker.value.trim();
      if (open && query !== answered) {
        const found = await rows(client, query);
        if (!open || query !== picker.value.trim()) return;
        answered = query;
        picker.items = found;
      }
      picker.busy = false;
    });
  }

  function choose(action: Choice["action"], { hit, place }: Partial<Row> = {}): void {
    if (!open || !hit) return;
    chosen = place;
    choice = { action, hit, query: answered ?? "" };
    picker.hide();
  }

  picker.onDidChangeValue(search);
  picker.onDidChangeActive(([active]) => {
    // The list of all pages is not worth leaving the current file for, until one is selected.
    if (open && active?.place && (answered || active !== picker.items[0]))
      preview.show(active.place);
  });
  picker.onDidTriggerItemButton(({ button, item }) =>
    choose(button === WHY ? "explain" : "label", item),
  );
  picker.onDidAccept(async () => {
    if (answered === picker.value.trim()) {
      return choose("open", picker.selectedItems[0] ?? picker.items[0]);
    }
    // Enter outran the results, and means the best of them.
    await searching;
    choose("open", picker.items[0]);
  });

  const hidden = new Promise((resolve) => picker.onDidHide(resolve));
  cancel = async () => {
    open = false;
    await preview.cancel().finally(() => picker.hide());
  };
  void vscode.commands.executeCommand("setContext", SEARCHING, true);
  picker.value = lastQuery;
  picker.show();
  search();
  await hidden;
  open = false;
  cancel = undefined;
  void vscode.commands.executeCommand("setContext", SEARCHING, false);
  lastQuery = picker.value;
  picker.dispose();
  restored = preview.end(chosen);
  await restored;
  return choice;
}
