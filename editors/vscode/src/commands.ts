import path from "node:path";
import * as vscode from "vscode";
import type { Folder } from "./folder";
import { askForBudget } from "./fuzz_budget";
import { profileBenchmark } from "./profiling";
import type { Wish } from "./protocol";
import type { SpecViews } from "./spec_view";
import { showError } from "./text";
import type { WatchStatus } from "./watch_status";

type Folders = ReadonlyMap<string, Folder>;

/** The argument of a lens or a code action. */
type LensOrder = Wish & { target?: string; asks?: boolean };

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

async function fuzz(folder: Folder, { asks, ...wish }: LensOrder): Promise<void> {
  const budget = asks ? await askForBudget(folder.folder) : wish.for;
  if (budget || !asks) await folder.start("fuzz", { ...wish, for: budget });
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
    saveBaseline: (folder) => folder.start("bench", { save: true }),
    compareBaseline: (folder) => folder.start("bench", { against: true }),
    profileBenchmark,
    startWatch: (folder) => void folder.watch(),
    copyCoverage,
    clearCoverage: (folder) => folder.clearCoverage(),
    refresh: (folder) => folder.refresh(),
    scaffoldSuite: askForScaffold,
    showSpec: (folder) => specs.show(folder),
    restart: (folder) => folder.restart(),
  };
  // The server's lenses and code actions name these.
  const inNamedFolder: Record<string, (folder: Folder, order: LensOrder) => unknown> = {
    run: (folder, order) => folder.start("run", order),
    debug: (folder, order) => folder.start("debug", order),
    bench: (folder, order) => folder.start("bench", order),
    fuzz,
    promote: (folder, order) => folder.crashers.promote(order),
    scaffold: (folder, { target = "" }) => folder.scaffold(target),
  };
  return [
    vscode.commands.registerCommand("assay.stopWatch", () => watches.stopAll()),
    ...Object.entries(inNamedFolder).map(([name, action]) =>
      vscode.commands.registerCommand(
        `assay.${name}`,
        async (order: LensOrder & { folder: string }) => {
          const folder = folders.get(order.folder);
          if (folder) await action(folder, order);
        },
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
