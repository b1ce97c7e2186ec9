/** A language client whose start can be given up. The library's own can only be stopped once the server answers. */

import type * as vscode from "vscode";
import {
  type Executable,
  LanguageClient,
  type LanguageClientOptions,
  type MessageTransports,
  State,
} from "vscode-languageclient/node";

export class Client extends LanguageClient {
  private isAbandoned = false;

  /** `ended` is cancelled as soon as this client is no longer wanted. */
  constructor(
    program: Executable,
    options: LanguageClientOptions,
    readonly ended: vscode.CancellationToken,
  ) {
    super("wirelint", "wirelint", program, options);
  }

  /** A start that we gave up is no failure. */
  override error(...report: Parameters<LanguageClient["error"]>): void {
    if (!this.isAbandoned) {
      super.error(...report);
    }
  }

  protected override async createMessageTransports(encoding: string): Promise<MessageTransports> {
    const transports = await super.createMessageTransports(encoding);
    const child = this.serverProcess;
    this.ended.onCancellationRequested(() => {
      if (this.state === State.Starting) {
        this.isAbandoned = true;
        // Closing the pipes fails the start even where a wrapper's child outlives the kill.
        child?.stdin?.destroy();
        child?.stdout?.destroy();
        child?.kill("SIGKILL");
      }
    });
    return transports;
  }
}
