import path from "node:path";
import * as vscode from "vscode";
import type { Place } from "./protocol";

export function uriOf(folder: vscode.WorkspaceFolder, file: string): vscode.Uri {
  return vscode.Uri.file(path.resolve(folder.uri.fsPath, file));
}

export function locationOf(
  folder: vscode.WorkspaceFolder,
  { file, line }: Place,
): vscode.Location | undefined {
  return file === null
    ? undefined
    : new vscode.Location(
        uriOf(folder, file),
        new vscode.Position(Math.max((line ?? 1) - 1, 0), 0),
      );
}
