/** One run of the server program, which can be ended in any state. */

import { type ChildProcess, spawn } from "node:child_process";
import * as vscode from "vscode";
import {
  CloseAction,
  CodeActionResolveRequest,
  ErrorAction,
  ErrorCodes,
  type ErrorHandler,
  LanguageClient,
  type LanguageClientOptions,
  type MessageSignature,
  ResponseError,
} from "vscode-languageclient/node";
import { SERVER_NAME } from "./protocol";
import { reason } from "./text";

/** How long a server has to shut down before it is killed. */
const GRACE_MS = 2000;

export class Client extends LanguageClient {
  private child: ChildProcess | undefined;
  /** False until the program proves to be our server, and after `end`. Errors are then only logged. */
  private serving = false;
  private ended = false;

  constructor(command: string, cwd: string | undefined, options: LanguageClientOptions) {
    const run = () =>
      new Promise<ChildProcess>((resolve, reject) => {
        if (this.ended) return reject(new Error("The server was stopped."));
        const child = spawn(command, ["serve", "--stdio"], { cwd });
        this.child = child;
        child.on("spawn", () => resolve(child)).on("error", reject);
      });
    super("chops", "Chops", run, { ...options, initializationFailedHandler: () => false });
    this.clientOptions.errorHandler = this.whileServing(this.createDefaultErrorHandler());
  }

  /** Restarts a server that crashes, but not a program that was never one. */
  private whileServing(usual: ErrorHandler): ErrorHandler {
    return {
      error: (...details) =>
        this.serving ? usual.error(...details) : { action: ErrorAction.Continue },
      closed: () => (this.serving ? usual.closed() : { action: CloseAction.DoNotRestart }),
    };
  }

  /** Starts the program, and tells whether it is our server. */
  async begin(): Promise<boolean> {
    try {
      await this.start();
    } catch {
      return false; // The log has the cause.
    }
    this.serving = !this.ended && this.initializeResult?.serverInfo?.name === SERVER_NAME;
    return this.serving;
  }

  async end(): Promise<void> {
    this.ended = true;
    this.serving = false;
    if (this.isRunning()) {
      // Killed while the client still waits for it, so that requests under way are rejected.
      const timer = setTimeout(() => this.kill(), GRACE_MS);
      await this.dispose(2 * GRACE_MS).catch(() => {});
      clearTimeout(timer);
    }
    this.kill();
  }

  private kill(): void {
    this.child?.kill("SIGKILL");
    // A wrapper script's own children would hold the pipes open.
    for (const pipe of this.child?.stdio ?? []) pipe?.destroy();
  }

  override error(message: string, data?: unknown, notify: boolean | "force" = true): void {
    super.error(message, data, this.serving && notify);
  }

  /** A fix that cannot be made comes with a reason that is written for the user. */
  override handleFailedRequest<T>(
    type: MessageSignature,
    token: vscode.CancellationToken | undefined,
    error: unknown,
    fallback: T,
    ...rest: [notify?: boolean, throwOnCancel?: boolean]
  ): T {
    const refused = error instanceof ResponseError && error.code === ErrorCodes.InvalidParams;
    if (!refused || type.method !== CodeActionResolveRequest.method) {
      return super.handleFailedRequest(type, token, error, fallback, ...rest);
    }
    void vscode.window.showWarningMessage(reason(error));
    return fallback;
  }
}
