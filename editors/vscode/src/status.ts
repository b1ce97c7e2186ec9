/** The status item, and the context key that menus test. Both follow the active editor. */

import * as vscode from "vscode";
import type { Dialects } from "./dialects";
import { LANGUAGES, type Server } from "./server";

export function createStatusItem(server: Server, dialects: Dialects): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("wirelint.status", vscode.StatusBarAlignment.Right, 100);
  item.name = "wirelint";

  function update(): void {
    const document = vscode.window.activeTextEditor?.document;
    const dialect = document && !server.problem ? dialects.of(document) : undefined;
    void vscode.commands.executeCommand("setContext", "wirelint.isWorkflow", Boolean(dialect));
    if (dialect) {
      item.text = `$(type-hierarchy-sub) wirelint: ${dialect}`;
      item.tooltip = "Show this workflow's graph";
      item.command = "wirelint.showGraph";
      item.show();
    } else if (server.problem && document && LANGUAGES.includes(document.languageId)) {
      item.text = "$(warning) wirelint: not running";
      item.tooltip = `${server.problem}\nClick to try again.`;
      item.command = "wirelint.restart";
      item.show();
    } else {
      item.hide();
    }
  }

  const events: vscode.Event<unknown>[] = [
    server.onDidChange,
    dialects.onDidChange,
    vscode.window.onDidChangeActiveTextEditor,
  ];
  return vscode.Disposable.from(item, ...events.map((event) => event(update)));
}
