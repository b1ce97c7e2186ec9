/** The graph beside the text. The server draws the page; this keeps it current and follows its clicks. */

import * as vscode from "vscode";
import type { Dialects } from "./dialects";
import { requestGraph } from "./protocol";
import type { Server } from "./server";

const MILLISECONDS_OF_QUIET = 200;

export class Preview implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private document: vscode.TextDocument | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isDrawing = false;
  private isStale = false;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly dialects: Dialects,
  ) {
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.noticeChange([document.uri])),
      // A catalog can change the picture while the text stays the same.
      vscode.languages.onDidChangeDiagnostics(({ uris }) => this.noticeChange(uris)),
      vscode.window.onDidChangeActiveTextEditor(() => this.followActiveEditor()),
      dialects.onDidChange(() => this.followActiveEditor()),
    );
  }

  async show(document: vscode.TextDocument): Promise<void> {
    const page = await requestGraph(this.server, document, "html");
    this.document = document;
    this.panel?.reveal(undefined, true);
    this.panel ??= this.createPanel();
    this.panel.title = titleOf(document);
    this.panel.webview.html = page;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
    this.panel?.dispose();
  }

  private createPanel(): vscode.WebviewPanel {
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel("wirelint.graph", "Graph", beside, options);
    panel.webview.onDidReceiveMessage(({ line, column }) => this.jumpTo(line, column));
    panel.onDidChangeViewState(() => this.isStale && this.redraw());
    panel.onDidDispose(() => (this.panel = this.document = undefined));
    return panel;
  }

  private followActiveEditor(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (this.panel && document && document !== this.document && this.dialects.of(document)) {
      this.document = document;
      void this.redraw();
    }
  }

  private noticeChange(uris: readonly vscode.Uri[]): void {
    if (uris.some((uri) => uri.toString() === this.document?.uri.toString())) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.redraw(), MILLISECONDS_OF_QUIET);
    }
  }

  /** One request at a time, and none while the panel is hidden. */
  private async redraw(): Promise<void> {
    this.isStale = true;
    if (this.isDrawing) {
      return;
    }
    this.isDrawing = true;
    while (this.isStale && this.panel?.visible && this.document && !this.document.isClosed) {
      this.isStale = false;
      const { panel, document } = this;
      const page = await requestGraph(this.server, document, "html").catch(() => undefined);
      if (panel === this.panel && document === this.document) {
        // While the text is too broken to draw, the last picture stays.
        panel.title = page ? titleOf(document) : "Graph (outdated)";
        panel.webview.html = page ?? panel.webview.html;
      }
    }
    this.isDrawing = false;
  }

  /** The page counts lines and characters from 1. */
  private async jumpTo(line: number, column: number): Promise<void> {
    if (!this.document) {
      return;
    }
    const document = await vscode.workspace.openTextDocument(this.document.uri);
    const { text, lineNumber } = document.lineAt(Math.min(line, document.lineCount) - 1);
    const position = new vscode.Position(lineNumber, [...text].slice(0, column - 1).join("").length);
    const selection = new vscode.Range(position, position);
    const shownIn = vscode.window.visibleTextEditors.find((editor) => editor.document === document)?.viewColumn;
    const editor = await vscode.window.showTextDocument(document, {
      viewColumn: shownIn ?? vscode.ViewColumn.One,
      selection,
    });
    editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}

function titleOf(document: vscode.TextDocument): string {
  return `Graph of ${document.uri.path.split("/").at(-1)}`;
}
