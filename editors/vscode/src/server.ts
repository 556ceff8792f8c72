/** Starts, restarts and watches the language server. */

import * as vscode from "vscode";
import { LanguageClient, type Middleware, State } from "vscode-languageclient/node";
import { locate } from "./locate";
import { STATUS_CHANGED, type Status } from "./protocol";
import { notice, reason } from "./text";

export type Condition = Status | "starting" | "missing" | "stopped";

// Patterns, because VS Code has no language for TOML or MDX until an extension adds one.
const DOCUMENTS = [
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/*.{md,markdown,mdx,toml}" },
];

export class Server {
  readonly log = vscode.window.createOutputChannel("Chops", { log: true });
  private readonly changed = new vscode.EventEmitter<Condition>();
  readonly onDidChange = this.changed.event;
  private client: LanguageClient | undefined;
  /** Starts and stops run one at a time. */
  private queue = Promise.resolve();

  constructor(private readonly middleware: Middleware) {}

  /** The client, once any start under way has ended. */
  async running(): Promise<LanguageClient | undefined> {
    await this.queue;
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** As `running`, but a server that is down is tried again: it may have been installed since. */
  async demand(): Promise<LanguageClient | undefined> {
    if (!(await this.running())) await this.restart();
    return this.running();
  }

  restart(): Promise<void> {
    this.queue = this.stop().then(() => this.start());
    return this.queue;
  }

  stop(): Promise<void> {
    this.queue = this.queue.then(async () => {
      const client = this.client;
      this.client = undefined;
      await client?.dispose().catch((error) => this.log.warn(reason(error)));
    });
    return this.queue;
  }

  private async start(): Promise<void> {
    const setting = vscode.workspace.getConfiguration("chops").get("serverPath", "").trim();
    const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
    const command = locate(setting, folders);
    if (!command) {
      this.changed.fire("missing");
      void this.reportMissing(setting);
      return;
    }
    this.log.info(`Starting ${command}`);
    const client = new LanguageClient(
      "chops",
      "Chops",
      { command, args: ["serve", "--stdio"] },
      {
        documentSelector: DOCUMENTS,
        initializationOptions: { statusNotifications: true },
        middleware: this.middleware,
        outputChannel: this.log,
      },
    );
    this.client = client;
    client.onNotification(STATUS_CHANGED, (status) => this.changed.fire(status));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Starting) this.changed.fire("starting");
      else if (newState !== State.Running) this.changed.fire("stopped");
    });
    try {
      await client.start();
    } catch (error) {
      // The client has told the user.
      this.log.error(reason(error));
      this.changed.fire("stopped");
    }
  }

  private async reportMissing(setting: string): Promise<void> {
    const message = setting
      ? `The setting chops.serverPath names “${notice(setting)}”, which is not a program.`
      : "Chops needs its server. Clone chops-lsp, then run: pipx install /path/to/chops-lsp";
    const choice = await vscode.window.showWarningMessage(message, "Try Again", "Set Path");
    if (choice === "Try Again") await this.restart();
    if (choice === "Set Path") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "chops.serverPath");
    }
  }
}
