import * as vscode from "vscode";

/** A notification turns `[text](command:…)` into a link, and a message may quote a workflow. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function reportFailure(error: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
}
