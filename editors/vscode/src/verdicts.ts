import * as vscode from "vscode";
import type { Coverage } from "./coverage";
import type { Entry, Items } from "./items";
import { locationOf } from "./places";
import { isFailure, type Result, type TreeNode } from "./protocol";
import { terminalText } from "./text";

/** VS Code keeps 128 runs, and forgets the verdicts of older ones. */
const RUNS_KEPT = 100;
/** Of all folders. */
let runsBegun = 0;

/** What the editor was last told of a test. */
export interface Shown {
  result: Result;
  stale: boolean;
}

function isSame(one: Result, other: Result): boolean {
  return (
    one.verdict === other.verdict &&
    one.durationMs === other.durationMs &&
    (!isFailure(one.verdict) || one.message === other.message)
  );
}

function topmost(items: Set<vscode.TestItem>): vscode.TestItem[] {
  return [...items].filter(({ parent }) => !parent || !items.has(parent));
}

/** A root whose tests are not loaded shows the worst of them. */
function storedResult({ node, item }: Entry): Shown | undefined {
  if (node.result) return { result: node.result, stale: node.result.stale };
  if (node.parent !== null || item.children.size > 0 || !node.verdict) return undefined;
  const result = { verdict: node.verdict, durationMs: 0, message: "", output: "" };
  return { result: { ...result, file: null, line: null }, stale: node.stale ?? false };
}

/** Shows results: those of the editor's own runs, and those that it finds in the store. */
export class Verdicts {
  readonly shown = new Map<string, Shown>();
  private readonly unchecked = new Set<string>();
  private activeRuns = 0;
  private oldestRun = runsBegun;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly folder: vscode.WorkspaceFolder,
    private readonly items: Items,
    private readonly profile: vscode.TestRunProfile,
    private readonly coverage: Coverage,
  ) {}

  private begin(request: vscode.TestRunRequest, name?: string): vscode.TestRun {
    runsBegun++;
    return this.controller.createTestRun(request, name, name === undefined);
  }

  /** For when the editor has forgotten them. */
  showAgain(): void {
    this.oldestRun = runsBegun;
    this.restore(this.items.all().map(({ item }) => item));
    this.catchUp();
  }

  show(run: vscode.TestRun, item: vscode.TestItem, result: Result): void {
    const { verdict } = result;
    const duration = result.durationMs || undefined;
    this.shown.set(item.id, { result, stale: false });
    if (verdict === "passed") run.passed(item, duration);
    else if (verdict === "skipped") run.skipped(item);
    else run[verdict](item, this.messagesOf(item, result), duration);
  }

  noteChanges(nodes: TreeNode[]): void {
    for (const { id } of nodes) this.unchecked.add(id);
    this.catchUp();
  }

  /** VS Code calls the tests that a run left unfinished skipped, which hides their last verdicts. */
  restore(items: Iterable<vscode.TestItem>): void {
    for (const { id } of items) {
      this.shown.delete(id);
      this.unchecked.add(id);
    }
  }

  /** The store lags behind a run, and marking results as outdated would mark the run's too. */
  beginOwn(request: vscode.TestRunRequest): vscode.TestRun {
    this.activeRuns++;
    return this.begin(request);
  }

  async endOwn(run: vscode.TestRun): Promise<void> {
    await this.coverage.load();
    this.end(run);
    this.activeRuns--;
    this.catchUp();
  }

  /** Shows the store's coverage, if that is not what the editor has. */
  async refreshCoverage(): Promise<void> {
    if (this.activeRuns > 0 || !(await this.coverage.load()) || this.activeRuns > 0) return;
    const request = new vscode.TestRunRequest(undefined, [], this.profile, false, true);
    this.end(this.begin(request, "Last coverage"));
    // The editor counts the failures of the last run alone.
    const failures = [...this.shown].filter(([, { result }]) => isFailure(result.verdict));
    this.restore(failures.flatMap(([id]) => this.items.get(id)?.item ?? []));
    this.catchUp();
  }

  private end(run: vscode.TestRun): void {
    this.coverage.attach(run);
    run.end();
  }

  private catchUp(): void {
    if (this.activeRuns > 0) return;
    if (runsBegun - this.oldestRun >= RUNS_KEPT) return this.showAgain();
    const fresh: [vscode.TestItem, Result][] = [];
    const outdated = new Set<vscode.TestItem>();
    for (const id of this.unchecked) {
      const entry = this.items.get(id);
      const stored = entry && storedResult(entry);
      const shown = this.shown.get(id);
      if (!entry || !stored) continue;
      const isNew =
        !shown || !isSame(shown.result, stored.result) || (shown.stale && !stored.stale);
      if (isNew) fresh.push([entry.item, stored.result]);
      if (stored.stale && (isNew || !shown.stale)) outdated.add(entry.item);
    }
    this.unchecked.clear();
    if (fresh.length > 0) this.replay(fresh);
    for (const { id } of outdated) Object.assign(this.shown.get(id) ?? {}, { stale: true });
    if (outdated.size > 0) this.controller.invalidateTestResults(topmost(outdated));
  }

  private replay(results: [vscode.TestItem, Result][]): void {
    // Rerun Last Run takes this request.
    const include = topmost(new Set(results.map(([item]) => item)));
    const request = new vscode.TestRunRequest(include, [], this.profile, false, true);
    const run = this.begin(request, "Last results");
    for (const [item, result] of results) {
      if (result.output) run.appendOutput(terminalText(result.output), undefined, item);
      this.show(run, item, result);
    }
    this.end(run);
  }

  private messagesOf(item: vscode.TestItem, result: Result): vscode.TestMessage[] {
    // A test that only failed along with its subtests leaves the telling to them.
    if (result.message === "" && item.children.size > 0) return [];
    const text = result.message || `It ${result.verdict}.`;
    const { expected, actual } = result;
    const message =
      expected === undefined || actual === undefined
        ? new vscode.TestMessage(text)
        : vscode.TestMessage.diff(text, expected, actual);
    message.location = locationOf(this.folder, result);
    message.stackTrace = result.stack?.map((frame) => {
      const location = locationOf(this.folder, frame);
      const name = frame.function ?? "(anonymous)";
      return new vscode.TestMessageStackFrame(name, location?.uri, location?.range.start);
    });
    return [message];
  }
}
