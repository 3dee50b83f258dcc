import path from "node:path";
import * as vscode from "vscode";
import type { Folder } from "./folder";
import type { Selection } from "./protocol";
import type { SpecViews } from "./spec_view";
import { showError } from "./text";
import type { WatchStatus } from "./watch_status";

type Folders = ReadonlyMap<string, Folder>;

const NOTE_MS = 3000;

/** The active editor's folder, the only one, or the one that the user picks. */
async function activeFolder(folders: Folders): Promise<Folder | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  const owner = document && vscode.workspace.getWorkspaceFolder(document.uri);
  if (!owner && folders.size <= 1) {
    if (folders.size === 0) showError("open a folder first");
    return [...folders.values()][0];
  }
  return folders.get(`${(owner ?? (await vscode.window.showWorkspaceFolderPick()))?.uri}`);
}

function runFile(folder: Folder): Promise<void> | void {
  const file = vscode.window.activeTextEditor?.document.uri.fsPath;
  return file === undefined
    ? showError("open a test file first")
    : folder.start("run", { files: [path.relative(folder.folder.uri.fsPath, file)] });
}

async function askForScaffold(folder: Folder): Promise<void> {
  const file = vscode.window.activeTextEditor?.document.uri.fsPath;
  const target = await vscode.window.showInputBox({
    prompt: "What to write a suite for: FILE.go, FILE.go:LINE or FOLDER.Type",
    value: file === undefined ? "" : path.relative(folder.folder.uri.fsPath, file),
  });
  if (target) await folder.scaffold(target);
}

async function copyCoverage(folder: Folder): Promise<void> {
  const table = await folder.coverageText({ format: "text" });
  if (!table) return showError("no coverage is recorded: run tests with coverage first");
  await vscode.env.clipboard.writeText(table);
  vscode.window.setStatusBarMessage("The coverage summary is on the clipboard", NOTE_MS);
}

export function registerCommands(
  folders: Folders,
  specs: SpecViews,
  watches: WatchStatus,
): vscode.Disposable[] {
  const inActiveFolder: Record<string, (folder: Folder) => unknown> = {
    runFile,
    runFolder: (folder) => folder.start("run", {}),
    runFailed: (folder) => folder.start("run", { failed: true }),
    startWatch: (folder) => void folder.watch(),
    copyCoverage,
    clearCoverage: (folder) => folder.clearCoverage(),
    refresh: (folder) => folder.refresh(),
    scaffoldSuite: askForScaffold,
    showSpec: (folder) => specs.show(folder),
    restart: (folder) => folder.restart(),
  };
  return [
    vscode.commands.registerCommand("assay.stopWatch", () => watches.stopAll()),
    // The server's lenses and code actions name these three.
    vscode.commands.registerCommand("assay.scaffold", (order: { folder: string; target: string }) =>
      folders.get(order.folder)?.scaffold(order.target),
    ),
    ...(["run", "debug"] as const).map((mode) =>
      vscode.commands.registerCommand(`assay.${mode}`, (order: Selection & { folder: string }) =>
        folders.get(order.folder)?.start(mode, order),
      ),
    ),
    ...Object.entries(inActiveFolder).map(([name, action]) =>
      vscode.commands.registerCommand(`assay.${name}`, async () => {
        const folder = await activeFolder(folders);
        if (folder) await action(folder);
      }),
    ),
  ];
}
