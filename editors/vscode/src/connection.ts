import path from "node:path";
import * as vscode from "vscode";
import { LanguageClient, MessageType, ShowMessageNotification } from "vscode-languageclient/node";
import { plainLabel } from "./text";

/** The program that `assay.path` names, unless the bundled one must serve. */
export function chosenBinary(
  setting: string,
  folder: string,
  isTrusted: boolean,
): string | undefined {
  if (path.basename(setting) === setting || path.isAbsolute(setting)) return setting || undefined;
  // VS Code leaves out an untrusted workspace's own value, but the user's may name a file in it.
  return isTrusted ? path.resolve(folder, setting) : undefined;
}

function binaryFor(folder: vscode.WorkspaceFolder, extension: vscode.Uri): string {
  const setting = vscode.workspace.getConfiguration("assay", folder).get("path", "");
  return (
    chosenBinary(setting, folder.uri.fsPath, vscode.workspace.isTrusted) ??
    vscode.Uri.joinPath(extension, "bin/assay").fsPath
  );
}

/** A benchmark's result holds names and units of the user's. */
function withPlainTitle(lens: vscode.CodeLens): vscode.CodeLens {
  if (lens.command) lens.command.title = plainLabel(lens.command.title);
  return lens;
}

/** A client for one folder's `assay serve`. It starts the server again if that dies. */
export function clientFor(
  folder: vscode.WorkspaceFolder,
  extension: vscode.Uri,
  log: vscode.OutputChannel,
): LanguageClient {
  // A folder inside this one has a server of its own.
  const isOwn = ({ uri }: vscode.TextDocument) =>
    vscode.workspace.getWorkspaceFolder(uri)?.uri.toString() === folder.uri.toString();
  const client = new LanguageClient(
    "assay",
    "assay",
    { command: binaryFor(folder, extension), args: ["serve"], options: { cwd: folder.uri.fsPath } },
    {
      workspaceFolder: folder,
      documentSelector: [{ scheme: "file" }],
      outputChannel: log,
      // Within three minutes. Past that, it is no accident.
      connectionOptions: { maxRestartCount: 20 },
      initializationOptions: { trusted: vscode.workspace.isTrusted, handlesCommands: true },
      middleware: {
        provideCodeLenses: async (document, token, next) =>
          isOwn(document) && vscode.workspace.isTrusted
            ? (await next(document, token))?.map(withPlainTitle)
            : [],
        provideCodeActions: (document, range, context, token, next) =>
          isOwn(document) ? next(document, range, context, token) : [],
        provideHover: (document, position, token, next) =>
          isOwn(document) ? next(document, position, token) : undefined,
      },
    },
  );
  client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
    const { showErrorMessage, showWarningMessage } = vscode.window;
    void (type === MessageType.Error ? showErrorMessage : showWarningMessage)(
      `assay: ${plainLabel(message)}`,
    );
  });
  return client;
}
