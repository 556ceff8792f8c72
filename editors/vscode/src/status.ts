/** The status bar item. */

import * as vscode from "vscode";
import type { Status } from "./protocol";
import type { Condition } from "./server";
import { label } from "./text";

interface Look {
  text: string;
  tooltip: string;
  command: string;
  warn?: boolean;
}

const DOWN: Record<Exclude<Condition, Status>, Look> = {
  starting: { text: "$(sync~spin) Chops", tooltip: "Starting", command: "chops.showLog" },
  missing: {
    text: "$(warning) Chops: no server",
    tooltip: "chops-lsp was not found. Click to look again.",
    command: "chops.restart",
    warn: true,
  },
  wrong: {
    text: "$(warning) Chops: no server",
    tooltip: "The program did not start as the chops-lsp server. Click to name another.",
    command: "chops.setPath",
    warn: true,
  },
  silent: {
    text: "$(warning) Chops: no answer",
    tooltip: "The server has not answered. Click to restart it.",
    command: "chops.restart",
    warn: true,
  },
  stopped: {
    text: "$(warning) Chops: stopped",
    tooltip: "Click to restart. “Chops: Show Log” has the cause.",
    command: "chops.restart",
    warn: true,
  },
};

function look({ activity, percent, problem, cases, pages, stage, ready }: Status): Look {
  const count = `${pages.toLocaleString("en")} ${pages === 1 ? "page" : "pages"}`;
  const tooltip = `${count}, searched at the ${stage} stage`;
  const command = "chops.search";
  if (activity) {
    const done = percent === null ? "" : ` ${percent}%`;
    return { text: `$(sync~spin) Chops: ${label(activity)}${done}`, tooltip, command };
  }
  if (problem) {
    const text = `$(warning) Chops: ${stage} search`;
    return { text, tooltip: `${tooltip}\n${label(problem)}`, command, warn: true };
  }
  if (!cases)
    return { text: `$(${ready ? "book" : "sync~spin"}) Chops: ${count}`, tooltip, command };
  const icon = cases.passing === cases.total ? "pass" : "error";
  return {
    text: `$(${icon}) Chops: ${cases.passing}/${cases.total} pass`,
    tooltip: `${cases.passing} of ${cases.total} labelled queries pass\n${tooltip}`,
    command: "chops.showCases",
  };
}

export class StatusItem {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Right,
  );
  private cases: Status["cases"] = null;

  constructor() {
    this.item.name = "Chops";
  }

  show(condition: Condition): void {
    if (typeof condition === "string") {
      this.cases = null;
      this.draw(DOWN[condition]);
      return;
    }
    // The last count stands while an edit is judged, so that typing does not make it flicker.
    this.cases = condition.cases ?? (condition.ready ? null : this.cases);
    this.draw(look({ ...condition, cases: this.cases }));
  }

  private draw({ text, tooltip, command, warn }: Look): void {
    const backgroundColor = warn
      ? new vscode.ThemeColor("statusBarItem.warningBackground")
      : undefined;
    Object.assign(this.item, { text, tooltip, command, backgroundColor }).show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
