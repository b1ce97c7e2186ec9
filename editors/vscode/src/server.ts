/** The server's process: starting it, and starting it again when what it was given changes. */

import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import {
  CloseAction,
  type CloseHandlerResult,
  ErrorAction,
  type ErrorHandler,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import { Client } from "./client";
import type { Dialects } from "./dialects";
import type { ApiKeys } from "./keys";
import { allowedPath, locateServer, NoServer } from "./locate";
import { messageOf, withoutLinks } from "./messages";
import { StatusNotification } from "./protocol";

export const LANGUAGES = ["json", "jsonc", "yaml"];
// Other schemes hold old revisions and the editor's own settings.
const SCHEMES = ["file", "untitled", "vscode-vfs"];
const SETTINGS_READ_AT_START = ["wirelint.serverPath", "wirelint.model", "wirelint.apiBase"];
const RESTARTED = "The server restarted before it answered. Ask again.";

export class Server {
  /** Why it is not running. */
  problem: string | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private client: Client | undefined;
  // Cancelled when a stop is asked for, without waiting for its turn.
  private life = new vscode.CancellationTokenSource();
  // The library's limit on crashes. It is kept from one client to the next.
  private policy: ErrorHandler | undefined;
  private readonly watchers: vscode.Disposable[] = [];
  // Starts and stops take turns, so that there is never a second process.
  private turn: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly keys: ApiKeys,
    private readonly dialects: Dialects,
  ) {
    context.subscriptions.push(
      this.changed,
      context.secrets.onDidChange(() => this.restart()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (SETTINGS_READ_AT_START.some((name) => change.affectsConfiguration(name))) {
          void this.restart();
        }
      }),
    );
  }

  restart(): Promise<void> {
    const stopped = this.stop();
    const ended = (this.life = new vscode.CancellationTokenSource()).token;
    return (this.turn = stopped
      .then(() => this.start(ended))
      .catch((error) => {
        if (!ended.isCancellationRequested) {
          this.fail(error);
        }
      }));
  }

  stop(): Promise<void> {
    this.life.cancel();
    return (this.turn = this.turn.then(async () => {
      // The client lets a request in, then looks for its connection some microtasks later. A stop between
      // the two fails the request with a notification, so this waits until no microtask is left.
      await setImmediate();
      vscode.Disposable.from(...this.watchers.splice(0)).dispose();
      if (this.client?.needsStop()) {
        await this.client.dispose().catch((error) => this.log.warn(messageOf(error)));
      }
      this.client = undefined;
    }));
  }

  /** Waits for the server to be up. */
  async request<Result>(send: (client: Client) => Promise<Result>): Promise<Result> {
    for (let awaited; awaited !== this.turn;) {
      await (awaited = this.turn);
    }
    const client = this.client;
    if (!client?.isRunning()) {
      throw new Error(this.problem ?? "The server is not running.");
    }
    return new Promise((resolve, reject) => {
      const watcher = client.ended.onCancellationRequested(() => reject(new Error(RESTARTED)));
      send(client)
        .then(resolve, reject)
        .finally(() => watcher.dispose());
    });
  }

  private async start(ended: vscode.CancellationToken): Promise<void> {
    const command = await locateServer(() => this.restart(), this.watchers);
    const settings = vscode.workspace.getConfiguration("wirelint");
    const env = { ...process.env, PATH: allowedPath(), ...(await this.keys.asEnvironment()) };
    if (ended.isCancellationRequested) {
      return;
    }
    const client: Client = (this.client = new Client(
      { command, args: ["--stdio"], options: { env, cwd: this.context.extensionPath } },
      {
        documentSelector: SCHEMES.flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
        initializationOptions: {
          model: settings.get("model") || undefined,
          apiBase: settings.get("apiBase") || undefined,
        },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        // Without this, a start that was given up shows an error.
        initializationFailedHandler: () => false,
        errorHandler: {
          closed: () => this.recover(client, policy),
          // A crash may show first as a failed write, and the library would then stop for good.
          error: async (...report) =>
            client.state === State.Starting
              ? policy.error(...report)
              : { ...(await this.recover(client, policy)), action: ErrorAction.Continue },
        },
      },
      ended,
    ));
    const policy = (this.policy ??= client.createDefaultErrorHandler());
    this.watchers.push(
      client.onNotification(StatusNotification, ({ uri, dialect }) =>
        this.dialects.set(client.protocol2CodeConverter.asUri(uri), dialect),
      ),
      client.onDidChangeState(({ newState }) => {
        const isUp = newState === State.Starting || newState === State.Running;
        this.setProblem(isUp ? undefined : "The server has stopped. Its log may say why.");
      }),
    );
    this.log.info(`Starting ${command}`);
    await client.start();
    this.log.info("The server is ready");
  }

  /** The library's own restart after a crash would not wait for its turn. */
  private async recover(client: Client, policy: ErrorHandler): Promise<CloseHandlerResult> {
    if (client.ended.isCancellationRequested || !client.isRunning()) {
      return { action: CloseAction.DoNotRestart, handled: true };
    }
    // Before anything is awaited, so that the requests under way fail with our words.
    void this.stop();
    const verdict = await policy.closed();
    if (verdict.action === CloseAction.DoNotRestart) {
      return verdict;
    }
    void this.restart();
    return { action: CloseAction.DoNotRestart, handled: true, message: "The server crashed, and will be restarted." };
  }

  private fail(error: unknown): void {
    this.log.error(messageOf(error));
    if (error instanceof NoServer) {
      this.setProblem(error.message);
      void this.offerHelp(error.message);
    } else {
      this.setProblem(`The server did not start: ${messageOf(error)}`);
    }
  }

  private async offerHelp(problem: string): Promise<void> {
    const choice = await vscode.window.showWarningMessage(withoutLinks(problem), "Try again", "Set its path");
    if (choice === "Try again") {
      await this.restart();
    } else if (choice) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "wirelint.serverPath");
    }
  }

  private setProblem(problem: string | undefined): void {
    this.problem = problem;
    this.changed.fire();
  }
}
