/** API keys in the editor's secret storage. They reach the server as its environment, and in no other way. */

import * as vscode from "vscode";

const SECRET = "apiKeys";
const VARIABLE = /^[A-Z][A-Z0-9_]*_(KEY|TOKEN)$/;

export class ApiKeys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async asEnvironment(): Promise<Record<string, string>> {
    return JSON.parse((await this.secrets.get(SECRET)) ?? "{}");
  }

  async ask(): Promise<void> {
    const variable = await vscode.window.showInputBox({
      title: "Set API key (1/2)",
      prompt: "The environment variable that your provider reads its key from",
      value: usualVariable(),
      validateInput: (name) => (VARIABLE.test(name) ? undefined : "Give a name such as ANTHROPIC_API_KEY."),
    });
    if (!variable) {
      return;
    }
    const key = await vscode.window.showInputBox({
      title: "Set API key (2/2)",
      prompt: `The value of ${variable}`,
      password: true,
      ignoreFocusOut: true,
    });
    if (key?.trim()) {
      await this.secrets.store(SECRET, JSON.stringify({ ...(await this.asEnvironment()), [variable]: key.trim() }));
    }
  }

  async forget(): Promise<void> {
    await this.secrets.delete(SECRET);
    vscode.window.setStatusBarMessage("wirelint holds no API keys now", 3000);
  }
}

function usualVariable(): string {
  const model = vscode.workspace.getConfiguration("wirelint").get("model", "") || process.env.WIRELINT_MODEL;
  const provider = /^(\w+)\//.exec(model ?? "")?.[1] ?? "openai";
  return `${provider.toUpperCase()}_API_KEY`;
}
