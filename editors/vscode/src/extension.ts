// A view of `assay serve`, with one server for each workspace folder. It knows no test framework.
import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { registerDebugAdapter } from "./debugging";
import { registerDecodedInputs } from "./decoded_inputs";
import { FocusStatus } from "./focus_status";
import { Folder } from "./folder";
import { SpecViews } from "./spec_view";
import { WatchStatus } from "./watch_status";

/** By their URIs. */
const folders = new Map<string, Folder>();

/** The result is for the extension's own tests, and is no public interface. */
export function activate({
  extensionUri,
  subscriptions,
}: vscode.ExtensionContext): Map<string, Folder> {
  const log = vscode.window.createOutputChannel("assay");
  const specs = new SpecViews(vscode.Uri.joinPath(extensionUri, "out"), folders);
  const watches = new WatchStatus();
  const add = (added: readonly vscode.WorkspaceFolder[]) => {
    for (const each of added.filter(({ uri }) => uri.scheme === "file")) {
      folders.set(`${each.uri}`, new Folder(each, extensionUri, log, watches));
    }
  };
  add(vscode.workspace.workspaceFolders ?? []);
  subscriptions.push(
    log,
    specs.register(),
    registerDebugAdapter(),
    registerDecodedInputs(),
    new FocusStatus(),
    watches,
    ...registerCommands(folders, specs, watches),
    vscode.workspace.onDidSaveTextDocument(({ uri }) =>
      folders.get(`${vscode.workspace.getWorkspaceFolder(uri)?.uri}`)?.refreshCoverageSoon(),
    ),
    vscode.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      for (const { uri } of removed) {
        const folder = folders.get(`${uri}`);
        if (folder) specs.close(folder);
        folders.delete(`${uri}`);
        void folder?.dispose();
      }
      add(added);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => {
      for (const folder of folders.values()) void folder.restart();
    }),
    // The server asks for the other settings before each run.
    vscode.workspace.onDidChangeConfiguration((change) => {
      for (const folder of folders.values()) {
        if (change.affectsConfiguration("assay.path", folder.folder)) void folder.restart();
      }
    }),
  );
  return folders;
}

export async function deactivate(): Promise<void> {
  await Promise.all([...folders.values()].map((folder) => folder.dispose()));
}
