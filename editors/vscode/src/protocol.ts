/** What the server offers beyond the Language Server Protocol. */

import type * as vscode from "vscode";
import { ExecuteCommandRequest, NotificationType } from "vscode-languageclient/node";
import type { Server } from "./server";

export const StatusNotification = new NotificationType<{ uri: string; dialect: string | null }>("wirelint/status");

export async function requestGraph(
  server: Server,
  document: vscode.TextDocument,
  format: "html" | "mermaid",
): Promise<string> {
  return server.request(async (client) => {
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    return (await client.sendRequest<{ text: string }>("wirelint/graph", { textDocument, format })).text;
  });
}

export async function requestPlan(
  server: Server,
  wish: { description: string; dialect: string; uri?: string },
  token: vscode.CancellationToken,
): Promise<{ text: string; language: "yaml" | "json" }> {
  const params = { command: "wirelint.plan", arguments: [wish] };
  return server.request((client) => client.sendRequest(ExecuteCommandRequest.type, params, token));
}
