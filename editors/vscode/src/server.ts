/** Starts, restarts and watches the language server. */

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { type LanguageClient, type Middleware, State } from "vscode-languageclient/node";
import { Client } from "./client";
import { findProgram, reportFault, workspaceFolders } from "./program";
import { STATUS_CHANGED, type Status } from "./protocol";

export type Fault = "missing" | "wrong" | "silent";
export type Condition = Status | Fault | "starting" | "stopped";

// Patterns, because VS Code has no language for TOML or MDX until an extension adds one.
// Site configs are sent so that their unsaved text counts.
const DOCUMENTS = [
  { scheme: "file", language: "markdown" },
  ...[
    "**/*.{md,markdown,mdx,toml,yml,yaml}",
    "**/{hugo.json,config.json,_category_.json,.gitignore}",
    "**/{docusaurus,astro}.config.*",
    "**/.vitepress/config.*",
  ].map((pattern) => ({ scheme: "file", pattern })),
];

/** How long a start may take before the user is told. The wait itself goes on. */
const PATIENCE_MS = 15_000;

export class Server {
  readonly log = vscode.window.createOutputChannel("Chops", { log: true });
  private readonly changed = new vscode.EventEmitter<Condition>();
  readonly onDidChange = this.changed.event;
  private client: Client | undefined;
  /** Starts and stops run one at a time, but never wait for the program to answer. */
  private queue = Promise.resolve();
  /** Settles when the latest start has succeeded, failed, or been reported as slow. */
  private started: Promise<unknown> = Promise.resolve();

  constructor(private readonly middleware: Middleware) {}

  /** The client, if the server is up now. */
  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** Waits for a start under way. A server that is down is tried again: it may be there by now. */
  async demand(): Promise<LanguageClient | undefined> {
    await this.queue;
    await this.started;
    if (this.running) return this.running;
    await this.restart();
    await this.started;
    return this.running;
  }

  restart(): Promise<void> {
    this.queue = this.stop().then(() => this.start());
    return this.queue;
  }

  stop(): Promise<void> {
    this.queue = this.queue.then(() => {
      const client = this.client;
      this.client = undefined;
      return client?.end();
    });
    return this.queue;
  }

  private start(): void {
    const command = findProgram();
    if (!command) {
      this.fail("missing");
      return;
    }
    this.log.info(`Starting ${command}`);
    const client = new Client(command, workspaceFolders()[0], {
      documentSelector: DOCUMENTS,
      initializationOptions: { statusNotifications: true },
      middleware: this.middleware,
      outputChannel: this.log,
    });
    this.client = client;
    const isCurrent = () => client === this.client;
    client.onNotification(STATUS_CHANGED, (status) => {
      if (isCurrent()) this.changed.fire(status);
    });
    client.onDidChangeState(({ newState }) => {
      if (!isCurrent() || newState === State.Running) return;
      this.changed.fire(newState === State.Starting ? "starting" : "stopped");
    });
    const answered = client.begin().then((isOurs) => {
      if (isOurs || !isCurrent()) return;
      void this.stop().then(() => this.client ?? this.fail("wrong", command));
    });
    const late = sleep(PATIENCE_MS, true);
    this.started = Promise.race([answered, late]).then((isLate) => {
      if (isLate && isCurrent()) this.fail("silent", command);
    });
  }

  private fail(fault: Fault, command = ""): void {
    this.changed.fire(fault);
    void reportFault(fault, command);
  }
}
