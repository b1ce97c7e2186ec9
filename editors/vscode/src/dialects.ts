import * as vscode from "vscode";

/** Which open documents are workflows, as the server tells. */
export class Dialects implements vscode.Disposable {
  private readonly byUri = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly closing = vscode.workspace.onDidCloseTextDocument((document) => this.set(document.uri, null));

  of(document: vscode.TextDocument): string | undefined {
    return this.byUri.get(document.uri.toString());
  }

  set(uri: vscode.Uri, dialect: string | null): void {
    if (dialect) {
      this.byUri.set(uri.toString(), dialect);
    } else if (!this.byUri.delete(uri.toString())) {
      return;
    }
    this.changed.fire();
  }

  dispose(): void {
    this.closing.dispose();
    this.changed.dispose();
  }
}
