import path from "node:path";
import * as vscode from "vscode";
import type { Items } from "./items";
import { uriOf } from "./places";
import {
  clearCoverage,
  coverage,
  type CoverageQuery,
  type CoverageReport,
  type Region,
  type Share,
} from "./protocol";
import type { Server } from "./server";

const END_OF_LINE = 100_000;
/** assay writes it after each change to the store. */
const STORE_SIGNAL = "store.db-changed";

function countOf({ covered, total }: Share): vscode.TestCoverageCount | undefined {
  return total > 0 ? new vscode.TestCoverageCount(covered, total) : undefined;
}

function rangeOf({ line, column, endLine, endColumn }: Region): vscode.Range {
  return new vscode.Range(line - 1, column, endLine - 1, endColumn ?? END_OF_LINE);
}

/** The editor takes branches only as parts of a statement. */
function detailsOf(regions: Region[]): vscode.FileCoverageDetail[] {
  const branches = new Map<number, vscode.BranchCoverage[]>();
  for (const region of regions.filter(({ kind }) => kind === "branch")) {
    const arms = branches.get(region.line) ?? [];
    branches.set(region.line, [...arms, new vscode.BranchCoverage(region.count, rangeOf(region))]);
  }
  return regions
    .filter(({ kind }) => kind !== "branch")
    .map((region) =>
      region.kind === "function"
        ? new vscode.DeclarationCoverage(region.name ?? "", region.count, rangeOf(region))
        : new vscode.StatementCoverage(region.count, rangeOf(region), branches.get(region.line)),
    );
}

/** The coverage that one folder's store has. */
export class Coverage {
  private report?: CoverageReport;
  private isOutdated = true;
  private readonly names = new WeakMap<vscode.FileCoverage, string>();
  private readonly watcher: vscode.FileSystemWatcher;

  constructor(
    private readonly folder: vscode.WorkspaceFolder,
    private readonly items: Items,
    private readonly server: Server,
    private readonly onChange: () => void,
  ) {
    // The tree does not change with an edit to code that is stale already.
    this.watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(folder, "**"),
    );
    for (const event of [
      this.watcher.onDidCreate,
      this.watcher.onDidChange,
      this.watcher.onDidDelete,
    ]) {
      event((uri) => this.noteChange(path.relative(folder.uri.fsPath, uri.fsPath)));
    }
  }

  outdate(): void {
    this.isOutdated = true;
  }

  async load(): Promise<void> {
    if (!this.isOutdated) return;
    this.isOutdated = false;
    this.report = await this.ask({ regions: false }).catch(() => void this.outdate());
  }

  async clear(): Promise<void> {
    await this.server.send(clearCoverage, {});
    this.outdate();
    this.onChange();
  }

  async text(query: CoverageQuery): Promise<string> {
    return (await this.server.send(coverage, query)).text;
  }

  owns(file: vscode.FileCoverage): boolean {
    return this.names.has(file);
  }

  async details(
    file: vscode.FileCoverage,
    test?: vscode.TestItem,
  ): Promise<vscode.FileCoverageDetail[]> {
    const id = test && this.items.entryOf(test)?.node.id;
    const query = { files: [this.names.get(file) ?? ""], ids: id ? [id] : undefined };
    return detailsOf((await this.ask(query)).files[0]?.regions ?? []);
  }

  files(): vscode.FileCoverage[] {
    const { files = [], tests = [] } = this.report ?? {};
    const items = tests.map(({ id }) => this.items.get(id)?.item);
    return files.map(({ file, statements, branches, functions, tests: reaching }) => {
      const made = new vscode.FileCoverage(
        uriOf(this.folder, file),
        new vscode.TestCoverageCount(statements.covered, statements.total),
        countOf(branches),
        countOf(functions),
        reaching.flatMap((index) => items[index] ?? []),
      );
      this.names.set(made, file);
      return made;
    });
  }

  dispose(): void {
    this.watcher.dispose();
  }

  private async ask(query: CoverageQuery): Promise<CoverageReport> {
    return JSON.parse(await this.text(query));
  }

  private noteChange(changed: string): void {
    const { files = [], stale = [] } = this.report ?? {};
    const known = [...files.map(({ file }) => file), ...stale];
    const isCode = known.some((file) => path.extname(file) === path.extname(changed));
    if (!isCode && path.basename(changed) !== STORE_SIGNAL) return;
    this.outdate();
    this.onChange();
  }
}
