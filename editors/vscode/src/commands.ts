import path from "node:path";
import * as vscode from "vscode";
import { findCause } from "./cause_search";
import type { Explorer } from "./explorer";
import type { Folder } from "./folder";
import { askForBudget } from "./fuzz_budget";
import { profileBenchmark } from "./profiling";
import { isFailure, type Wish } from "./protocol";
import type { SpecViews } from "./spec_view";
import { showError } from "./text";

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

function runFile(explorer: Explorer, folder: Folder): Promise<void> | void {
  const file = vscode.window.activeTextEditor?.document.uri.fsPath;
  return file === undefined
    ? showError("open a test file first")
    : explorer.start(folder, "run", { files: [path.relative(folder.folder.uri.fsPath, file)] });
}

function runFailed(explorer: Explorer, folder: Folder): Promise<void> | void {
  if (folder.isLoading || folder.items.roots().some(({ node }) => isFailure(node.verdict))) {
    return explorer.start(folder, "run", { failed: true });
  }
  void vscode.window.showInformationMessage("assay: no test has failed");
}

async function debugCrashers(explorer: Explorer, folder: Folder, wish: Wish): Promise<void> {
  for (const { id } of await folder.crashers.replay(wish)) {
    await explorer.start(folder, "debug", { ids: [id] });
  }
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
  const table = await folder.coverage.text({ format: "text" });
  if (!table) return showError("no coverage is recorded: run tests with coverage first");
  await vscode.env.clipboard.writeText(table);
  vscode.window.setStatusBarMessage("The coverage summary is on the clipboard", NOTE_MS);
}

async function fuzz(
  explorer: Explorer,
  folder: Folder,
  { asks, ...wish }: LensOrder,
): Promise<void> {
  const budget = asks ? await askForBudget(folder.folder) : wish.for;
  if (budget || !asks) await explorer.start(folder, "fuzz", { ...wish, for: budget });
}

export function registerCommands(explorer: Explorer, specs: SpecViews): vscode.Disposable[] {
  const { folders, watches } = explorer;
  const inActiveFolder: Record<string, (folder: Folder) => unknown> = {
    runFile: (folder) => runFile(explorer, folder),
    runFolder: (folder) => explorer.start(folder, "run", {}),
    runFailed: (folder) => runFailed(explorer, folder),
    saveBaseline: (folder) => explorer.start(folder, "bench", { save: true }),
    compareBaseline: (folder) => explorer.start(folder, "bench", { against: true }),
    profileBenchmark: (folder) => profileBenchmark(explorer, folder),
    startWatch: (folder) => void explorer.startWatch(folder),
    copyCoverage,
    clearCoverage: (folder) => folder.coverage.clear(),
    refresh: (folder) => folder.refresh(),
    scaffoldSuite: askForScaffold,
    showSpec: (folder) => specs.show(folder),
    restart: (folder) => folder.server.restart(),
  };
  // Lenses, code actions and notices name these.
  const inNamedFolder: Record<string, (folder: Folder, order: LensOrder) => unknown> = {
    run: (folder, order) => explorer.start(folder, "run", order),
    debug: (folder, order) => explorer.start(folder, "debug", order),
    bench: (folder, order) => explorer.start(folder, "bench", order),
    fuzz: (folder, order) => fuzz(explorer, folder, order),
    flaky: findCause,
    promote: (folder, order) => folder.crashers.promote(order),
    decodeCrasher: (folder, order) => folder.crashers.decode(order),
    debugCrasher: (folder, order) => debugCrashers(explorer, folder, order),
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
