/** The server's process: starting it, and starting it again when what it was given changes. */

import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import type { Dialects } from "./dialects";
import type { ApiKeys } from "./keys";
import { allowedPath, locateServer, NoServer } from "./locate";
import { messageOf, withoutLinks } from "./messages";
import { StatusNotification } from "./protocol";

export const LANGUAGES = ["json", "jsonc", "yaml"];
// Other schemes hold old revisions and the editor's own settings.
const SCHEMES = ["file", "untitled", "vscode-vfs"];
const SETTINGS_READ_AT_START = ["wirelint.serverPath", "wirelint.model", "wirelint.apiBase"];

export class Server {
  /** Why it is not running. */
  problem: string | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private client: LanguageClient | undefined;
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
    return (this.turn = this.stop().then(() => this.start().catch((error) => this.fail(error))));
  }

  stop(): Promise<void> {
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

  async ready(): Promise<LanguageClient> {
    await this.turn;
    if (!this.client?.isRunning()) {
      throw new Error(this.problem ?? "The server is not running.");
    }
    return this.client;
  }

  private async start(): Promise<void> {
    const command = await locateServer(() => this.restart(), this.watchers);
    const settings = vscode.workspace.getConfiguration("wirelint");
    const env = { ...process.env, PATH: allowedPath(), ...(await this.keys.asEnvironment()) };
    const client = (this.client = new LanguageClient(
      "wirelint",
      "wirelint",
      { command, args: ["--stdio"], options: { env, cwd: this.context.extensionPath } },
      {
        documentSelector: SCHEMES.flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
        initializationOptions: {
          model: settings.get("model") || undefined,
          apiBase: settings.get("apiBase") || undefined,
        },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    ));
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
