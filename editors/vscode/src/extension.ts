import * as vscode from "vscode";
import { Dialects } from "./dialects";
import { ApiKeys } from "./keys";
import { reportFailure } from "./messages";
import { newWorkflow } from "./plan";
import { Preview } from "./preview";
import { requestGraph } from "./protocol";
import { Server } from "./server";
import { createStatusItem } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("wirelint", { log: true });
  const keys = new ApiKeys(context.secrets);
  const dialects = new Dialects();
  const server = (running = new Server(context, log, keys, dialects));
  const preview = new Preview(server, dialects);

  const commands: Record<string, (uri?: vscode.Uri) => unknown> = {
    showGraph: async (uri) => preview.show(await chosenDocument(uri)),
    copyMermaid: async (uri) => {
      await vscode.env.clipboard.writeText(await requestGraph(server, await chosenDocument(uri), "mermaid"));
      vscode.window.setStatusBarMessage("Copied the graph as Mermaid", 3000);
    },
    newWorkflow: () => newWorkflow(server),
    setApiKey: () => keys.ask(),
    forgetApiKeys: () => keys.forget(),
    restart: () => server.restart(),
    showLog: () => log.show(true),
  };
  for (const [name, run] of Object.entries(commands)) {
    const guarded = (argument: unknown) =>
      Promise.resolve(run(argument instanceof vscode.Uri ? argument : undefined)).catch(reportFailure);
    context.subscriptions.push(vscode.commands.registerCommand(`wirelint.${name}`, guarded));
  }
  context.subscriptions.push(log, dialects, preview, createStatusItem(server, dialects));
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

async function chosenDocument(uri: vscode.Uri | undefined): Promise<vscode.TextDocument> {
  const document = uri ? await vscode.workspace.openTextDocument(uri) : vscode.window.activeTextEditor?.document;
  if (!document) {
    throw new Error("Open a workflow first.");
  }
  return document;
}
