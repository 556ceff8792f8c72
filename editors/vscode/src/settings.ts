/** Completion and hovers for `chops-lsp.toml`, from its schema, with no TOML extension needed. */

import * as vscode from "vscode";
import schema from "../schemas/chops-lsp.json";

interface Values {
  type?: string;
  enum?: string[];
  items?: Values;
  anyOf?: Values[];
}

interface Setting extends Values {
  description: string;
  default?: unknown;
}

const SETTINGS = new Map<string, Setting>(Object.entries(schema.properties));
const FILE = { scheme: "file", pattern: "**/chops-lsp.toml" };
const ASSIGNMENT = /^\s*(\w+)\s*=/;

function describe(setting: Setting): vscode.MarkdownString {
  const text = new vscode.MarkdownString().appendText(setting.description);
  if (setting.default === undefined) return text;
  return text.appendMarkdown(`\n\nDefault: \`${JSON.stringify(setting.default)}\``);
}

function choices(values: Values | undefined): string[] {
  if (!values) return [];
  return values.enum ?? values.anyOf?.flatMap(choices) ?? choices(values.items);
}

function provideCompletionItems(document: vscode.TextDocument, position: vscode.Position) {
  const before = document.lineAt(position).text.slice(0, position.character);
  if (/^\s*\w*$/.test(before)) {
    return [...SETTINGS].map(([key, setting]) => {
      const item = new vscode.CompletionItem(key, vscode.CompletionItemKind.Property);
      return Object.assign(item, { insertText: `${key} = `, documentation: describe(setting) });
    });
  }
  const setting = SETTINGS.get(ASSIGNMENT.exec(before)?.[1] ?? "");
  const inString = before.split('"').length % 2 === 0;
  return choices(setting).map((value) => {
    const item = new vscode.CompletionItem(value, vscode.CompletionItemKind.EnumMember);
    return Object.assign(item, { insertText: inString ? value : `"${value}"` });
  });
}

function provideHover(document: vscode.TextDocument, position: vscode.Position) {
  const setting = SETTINGS.get(ASSIGNMENT.exec(document.lineAt(position).text)?.[1] ?? "");
  return setting && new vscode.Hover(describe(setting));
}

export function assistSettings(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(FILE, { provideCompletionItems }),
    vscode.languages.registerHoverProvider(FILE, { provideHover }),
  );
}
