import * as vscode from "vscode";
import type { Items } from "./items";
import { uriOf } from "./places";
import type { CoverageQuery, CoverageReport, Region, Share } from "./protocol";

const END_OF_LINE = 100_000;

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

/** The store's coverage. The editor shows that of the last run to end, so each run carries it. */
export class Coverage {
  /** A plain run puts it away, as the editor's users expect. */
  isWanted = true;
  private report?: CoverageReport;
  private readonly names = new WeakMap<vscode.FileCoverage, string>();
  private attached = "[]";

  constructor(
    private readonly folder: vscode.WorkspaceFolder,
    private readonly items: Items,
    private readonly ask: (query: CoverageQuery) => Promise<CoverageReport>,
  ) {}

  serve(profile: vscode.TestRunProfile): void {
    profile.loadDetailedCoverage = (_run, file) => this.details(this.names.get(file) ?? "");
    profile.loadDetailedCoverageForTest = (_run, file, test) =>
      this.details(this.names.get(file) ?? "", test);
  }

  async details(file: string, test?: vscode.TestItem): Promise<vscode.FileCoverageDetail[]> {
    const { files } = await this.ask({ files: [file], ids: test && [test.id] });
    return detailsOf(files[0]?.regions ?? []);
  }

  /** Returns whether the editor shows something else. */
  async load(): Promise<boolean> {
    this.report = this.isWanted
      ? await this.ask({ regions: false }).catch(() => undefined)
      : undefined;
    return this.isWanted && this.attached !== this.signature();
  }

  attach(run: vscode.TestRun): void {
    this.attached = this.signature();
    for (const file of this.files()) run.addCoverage(file);
  }

  files(): vscode.FileCoverage[] {
    const { files = [], tests = [] } = (this.isWanted && this.report) || {};
    const items = tests.map(({ id }) => this.items.get(id)?.item);
    return files.map(({ file, statements, branches, functions, tests: reaching }) => {
      const coverage = new vscode.FileCoverage(
        uriOf(this.folder, file),
        new vscode.TestCoverageCount(statements.covered, statements.total),
        countOf(branches),
        countOf(functions),
        reaching.flatMap((index) => items[index] ?? []),
      );
      this.names.set(coverage, file);
      return coverage;
    });
  }

  private signature(): string {
    return JSON.stringify(
      this.files().map((file) => [
        file.uri.path,
        file.statementCoverage,
        file.includesTests?.length,
      ]),
    );
  }
}
