/** Finding `wirelint-lsp`. Nothing inside an untrusted workspace is ever the answer. */

import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import { realpathSync } from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

const PROGRAM = "wirelint-lsp";
const INSTALL = 'pipx install "/path/to/wirelint[graph,llm]"';

export class NoServer extends Error {}

/** `onEnvironmentChange` is called when the answer rested on the Python environment, and another is selected. */
export async function locateServer(onEnvironmentChange: () => void, watchers: vscode.Disposable[]): Promise<string> {
  const configured = vscode.workspace.getConfiguration("wirelint").get("serverPath", "").trim();
  if (configured) {
    return fromSetting(configured.replace(/^~(?=[\\/])/, os.homedir()));
  }
  const onPath = await programsIn(pathFolders());
  let found = onPath.find(isAllowed);
  const python = found ? undefined : await pythonExtension();
  if (python) {
    watchers.push(python.environments.onDidChangeActiveEnvironmentPath(onEnvironmentChange));
    [found] = await programsIn(await scriptFolders(python));
  }
  if (found) {
    return found;
  }
  if (onPath[0]) {
    throw untrusted(onPath[0]);
  }
  const places = vscode.workspace.isTrusted ? "on PATH or in the selected Python environment" : "on PATH";
  throw new NoServer(`${PROGRAM} was not found ${places}. Install it with: ${INSTALL}`);
}

/** For the server's own PATH, which may decide its interpreter. */
export function allowedPath(): string {
  return pathFolders().filter(isAllowed).join(path.delimiter);
}

async function fromSetting(configured: string): Promise<string> {
  if (!path.isAbsolute(configured)) {
    throw new NoServer(`wirelint.serverPath must be an absolute path, and ${configured} is not.`);
  }
  const found = await which(configured, { nothrow: true });
  if (!found) {
    throw new NoServer(`wirelint.serverPath names ${configured}, which is no program. Install it with: ${INSTALL}`);
  }
  if (!isAllowed(found)) {
    throw untrusted(found);
  }
  return found;
}

function untrusted(program: string): NoServer {
  return new NoServer(`${program} is inside this workspace, so it will start once you trust the workspace.`);
}

/** A relative entry would mean a different program in each working folder. */
function pathFolders(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

async function programsIn(folders: string[]): Promise<string[]> {
  const found = await Promise.all(folders.map((folder) => which(path.join(folder, PROGRAM), { nothrow: true })));
  return found.filter((program) => program !== null);
}

/** A workspace's settings can select its Python environment, so that needs trust. */
async function pythonExtension(): Promise<PythonExtension | undefined> {
  const isUsable = vscode.workspace.isTrusted && vscode.extensions.getExtension(PVSC_EXTENSION_ID);
  return isUsable ? PythonExtension.api().catch(() => undefined) : undefined;
}

async function scriptFolders({ environments }: PythonExtension): Promise<string[]> {
  const selected = environments.getActiveEnvironmentPath(vscode.workspace.workspaceFolders?.[0]);
  const interpreter = (await environments.resolveEnvironment(selected))?.executable.uri?.fsPath;
  return interpreter ? [path.dirname(interpreter), path.join(path.dirname(interpreter), "Scripts")] : [];
}

function isAllowed(file: string): boolean {
  const folders = (vscode.workspace.workspaceFolders ?? []).flatMap((folder) => spellings(folder.uri.fsPath));
  return vscode.workspace.isTrusted || !spellings(file).some((each) => folders.some((top) => isWithin(each, top)));
}

/** A link may lead into the workspace, or out of it. */
function spellings(file: string): string[] {
  try {
    return [file, realpathSync(file), path.join(realpathSync(path.dirname(file)), path.basename(file))];
  } catch {
    return [file];
  }
}

function isWithin(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
