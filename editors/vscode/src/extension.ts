// A view of `assay serve`, with one server for each workspace folder. It knows no test framework.
import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { registerDebugAdapter } from "./debugging";
import { registerDecodedInputs } from "./decoded_inputs";
import { registerDiagnoses } from "./diagnoses";
import { Explorer } from "./explorer";
import { FocusStatus } from "./focus_status";
import { registerItemCommands } from "./item_commands";
import { SpecViews } from "./spec_view";

let active: Explorer | undefined;

/** The result is for the extension's own tests, and is no public interface. */
export function activate(context: vscode.ExtensionContext): Explorer {
  const { extensionUri, subscriptions, workspaceState } = context;
  const log = vscode.window.createOutputChannel("assay");
  const explorer = (active = new Explorer(extensionUri, log, workspaceState));
  const { folders, results } = explorer;
  const specs = new SpecViews(vscode.Uri.joinPath(extensionUri, "out"), folders);
  const add = (added: readonly vscode.WorkspaceFolder[]) => {
    for (const each of added.filter(({ uri }) => uri.scheme === "file")) explorer.add(each);
  };
  add(vscode.workspace.workspaceFolders ?? []);
  subscriptions.push(
    log,
    specs.register(),
    registerDebugAdapter(),
    registerDecodedInputs(),
    registerDiagnoses(),
    new FocusStatus(),
    ...registerCommands(explorer, specs),
    ...registerItemCommands(explorer),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === "file") results.noteEdit(document);
    }),
    vscode.window.onDidChangeVisibleTextEditors((editors) => results.noteEditors(editors)),
    // Some changes wait until nothing is being edited.
    vscode.workspace.onDidSaveTextDocument(() => results.refreshSoon()),
    vscode.workspace.onDidCloseTextDocument(() => results.refreshSoon()),
    vscode.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      for (const folder of removed.flatMap(({ uri }) => folders.get(`${uri}`) ?? [])) {
        specs.close(folder);
        explorer.remove(folder);
      }
      add(added);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => {
      for (const { server } of folders.values()) void server.restart();
    }),
    // The server asks for the other settings before each run.
    vscode.workspace.onDidChangeConfiguration((change) => {
      for (const { server, folder } of folders.values()) {
        if (change.affectsConfiguration("assay.path", folder)) void server.restart();
      }
    }),
  );
  return explorer;
}

export async function deactivate(): Promise<void> {
  await active?.dispose();
}
