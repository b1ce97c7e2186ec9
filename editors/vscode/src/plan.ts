/** "New workflow from a description": the planner's quick form, into an unsaved document. */

import * as vscode from "vscode";
import { requestPlan } from "./protocol";
import type { Server } from "./server";

const TITLE = "New workflow";
const DIALECTS: vscode.QuickPickItem[] = [
  { label: "flow", description: "Nodes and edges, in YAML" },
  { label: "akd", description: "An AKD research workflow" },
  { label: "pflow", description: "A pflow workflow" },
];

// Offered again after a failure, so that nobody types it twice.
let unfinished = "";

export async function newWorkflow(server: Server): Promise<void> {
  const uri = placeOfCatalogs()?.toString();
  const description = await vscode.window.showInputBox({
    title: `${TITLE} (1/2)`,
    prompt: "What should it do? The model chooses its steps from this project's catalogs.",
    placeHolder: "Search the web for a topic, summarise the hits and email the result",
    value: unfinished,
    ignoreFocusOut: true,
  });
  if (!description?.trim()) {
    return;
  }
  unfinished = description;
  const dialect = await vscode.window.showQuickPick(DIALECTS, { title: `${TITLE} (2/2)`, placeHolder: "Its dialect" });
  if (!dialect) {
    return;
  }
  const planned = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Planning the workflow…", cancellable: true },
    (_, token) =>
      requestPlan(server, { description, dialect: dialect.label, uri }, token).catch((error) => {
        if (!token.isCancellationRequested) {
          throw error;
        }
      }),
  );
  if (planned) {
    unfinished = "";
    const document = await vscode.workspace.openTextDocument({ content: planned.text, language: planned.language });
    await vscode.window.showTextDocument(document);
  }
}

function placeOfCatalogs(): vscode.Uri | undefined {
  const active = vscode.window.activeTextEditor?.document.uri;
  return active?.scheme === "file" ? active : vscode.workspace.workspaceFolders?.[0]?.uri;
}
