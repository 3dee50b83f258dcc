// The one place that decides what VS Code is told of results and coverage.
//
// While a run goes on, it shows that run's events. At all other times it compares what VS Code shows
// (`Told`) with the store (`Picture`), and mends the difference, whatever its cause was.
import * as vscode from "vscode";
import type { Folder } from "./folder";
import { LiveRun } from "./live_run";
import { lineageOf, type Picture, pictureOf, type Row } from "./picture";
import { uriOf } from "./places";
import { isFailure } from "./protocol";
import { messageOf, showError } from "./text";
import { looksAlike, Told } from "./told";

/** Changes come in bursts, and each run that is shown adds to VS Code's history. */
const QUIET_MS = 100;
const LONGEST_WAIT_MS = 1500;
/** VS Code takes milliseconds for each result, so past this many it gets only those that it needs. */
const MOST_RESULTS = 1000;

function nameOf(item: vscode.TestItem): string {
  return lineageOf(item)
    .map(({ label }) => label)
    .reverse()
    .join(" > ");
}

function signatureOf(files: vscode.FileCoverage[]): string {
  return JSON.stringify(
    files.map(({ uri, statementCoverage, branchCoverage, includesTests }) => [
      uri.path,
      statementCoverage,
      branchCoverage,
      includesTests?.length,
    ]),
  );
}

export class Results {
  /** A plain run puts coverage away, as the editor's users expect. */
  showsCoverage = true;
  readonly told: Told;
  private readonly refreshed = new vscode.EventEmitter<void>();
  /** VS Code has been told all that the folders have. */
  readonly onDidRefresh = this.refreshed.event;
  private readonly live = new Set<LiveRun>();
  /** VS Code orders runs by their starts, and the store by their ends. */
  private readonly overlapping = new WeakSet<LiveRun>();
  private lastEnded?: vscode.TestRun;
  private lastRequest?: vscode.TestRunRequest;
  private shownCoverage = signatureOf([]);
  /** The summary is of no whole run. */
  private needsSummary = false;
  private isClearing = false;
  /** The editor groups that show text. */
  private columns = new Set(vscode.window.visibleTextEditors.map(({ viewColumn }) => viewColumn));
  private readonly reread = new Set<vscode.TextDocument>();
  /** After a reload VS Code listens for coverage only once something has used it, as this does. */
  private turn: Promise<unknown> = Promise.allSettled([
    vscode.commands.executeCommand("testing.coverage.close"),
  ]);
  private timer?: NodeJS.Timeout;
  private deadline?: number;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly folders: ReadonlyMap<string, Folder>,
    private readonly profile: vscode.TestRunProfile,
    memory: vscode.Memento,
  ) {
    this.told = new Told(memory);
  }

  begin(request: vscode.TestRunRequest): LiveRun {
    const run = this.open(request);
    this.lastRequest = request;
    this.live.add(run);
    if (this.live.size > 1) for (const each of this.live) this.overlapping.add(each);
    return run;
  }

  /** Call it once the folders have the run's results. */
  async end(run: LiveRun): Promise<void> {
    for (const folder of this.folders.values()) folder.coverage.outdate();
    await this.withCoverage(() => {
      this.complete(run, pictureOf(this.folders.values()));
      this.close(run);
    });
    const release = () => {
      this.live.delete(run);
      return this.withCoverage(() => this.refresh());
    };
    if (!run.run.isPersisted) return release();
    // A run that VS Code has started outranks every other until the window has heard that its
    // handler has returned. A reply from the window after that shows that it has.
    setImmediate(() => vscode.commands.executeCommand("noop").then(release, release));
  }

  refreshSoon(): void {
    clearTimeout(this.timer);
    this.deadline ??= Date.now() + LONGEST_WAIT_MS;
    const wait = Math.min(QUIET_MS, this.deadline - Date.now());
    this.timer = setTimeout(() => {
      this.deadline = undefined;
      void this.withCoverage(() => this.refresh());
    }, wait);
  }

  /** VS Code moves or hides messages as text changes, even those that came for the new text. */
  noteEdit(document: vscode.TextDocument): void {
    if (document.isDirty) return;
    this.reread.add(document);
    this.refreshSoon();
  }

  /** A group's first text editor shows no messages until results change. */
  noteEditors(editors: readonly vscode.TextEditor[]): void {
    for (const { viewColumn, document } of editors) {
      if (viewColumn && !this.columns.has(viewColumn)) this.noteEdit(document);
    }
    this.columns = new Set(editors.map(({ viewColumn }) => viewColumn));
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  /** One at a time, so that older coverage never follows newer. */
  private async withCoverage(work: () => void): Promise<void> {
    const load = () => [...this.folders.values()].map(({ coverage }) => coverage.load());
    this.turn = this.turn
      .then(() => Promise.all(this.showsCoverage ? load() : []))
      .then(work)
      .catch((error: unknown) => showError(messageOf(error)));
    await this.turn;
  }

  /** Lets a run that is about to end stand for the store, as far as adding to it can. */
  private complete(run: LiveRun, picture: Picture): void {
    const { results, unfinished, request } = run;
    for (const item of run.partial) {
      const result = picture.get(item)?.result;
      if (result) run.setState(item, result);
    }
    // The store cuts long messages, and keeps none for a pass.
    const stored = new Map(
      [...results].map(([item, own]) => [item, picture.get(item)?.result ?? own]),
    );
    const note = () => this.told.noteRun(stored, unfinished, run.run.isPersisted);
    note();
    const isTrue = [...results].every(([item, own]) => looksAlike(own, picture.get(item)?.result));
    // VS Code ends a cancelled run by itself if that takes long.
    if (!isTrue || this.overlapping.has(run) || run.run.token.isCancellationRequested) {
      this.told.doubt([...results.keys(), ...unfinished]);
      this.needsSummary = true;
      return;
    }
    if (results.size > 0 && this.told.wrongIn(picture).length === 0) return;
    const rest = this.rowsToShow(picture).filter(({ item }) => !results.has(item));
    if (rest.length === 0) return;
    const earlier = new LiveRun(request, this.controller.createTestRun(request, "Earlier results"));
    this.show(earlier, rest);
    earlier.run.end();
    for (const [item, result] of earlier.results) stored.set(item, result);
    note();
  }

  private refresh(): void {
    const folders = [...this.folders.values()];
    // The store lags behind a run, and marking results as outdated would mark the run's too.
    if (this.live.size > 0 || this.isClearing || folders.some((each) => each.isLoading)) return;
    let picture = pictureOf(folders);
    if (this.forgetLostVerdicts(picture)) picture = pictureOf(folders);
    if (
      this.takeRereadFailures(picture) ||
      this.needsSummary ||
      this.told.wrongIn(picture).length > 0 ||
      this.told.countsWhatIsGone(picture) ||
      this.shownCoverage !== signatureOf(this.coverageFiles())
    ) {
      this.showLastResults(picture);
    }
    this.markOutdated(picture);
    this.refreshed.fire();
  }

  /** Whether a failure lies in a file that the editor has just read from the disk. */
  private takeRereadFailures(picture: Picture): boolean {
    const files = [...this.reread].filter(({ isDirty }) => !isDirty).map(({ uri }) => `${uri}`);
    this.reread.clear();
    const isInFiles = ({ folder, result }: Row) =>
      isFailure(result?.verdict) &&
      result?.file &&
      files.includes(`${uriOf(folder.folder, result.file)}`);
    return files.length > 0 && [...picture.values()].some(isInFiles);
  }

  /** Only a new id gives an item no state again. Returns whether any has got one. */
  private forgetLostVerdicts(picture: Picture): boolean {
    // A new item is collapsed, which would hide the test that is being typed.
    const isTyping = vscode.workspace.textDocuments.some(
      (each) => each.isDirty && !each.isUntitled,
    );
    const renewed = new Set<vscode.TestItem>();
    for (const { item, folder, verdict } of picture.values()) {
      if (verdict || !this.told.hasState(item) || (isTyping && item.children.size > 0)) continue;
      if (lineageOf(item).some((above) => renewed.has(above))) continue;
      renewed.add(item);
      folder.items.renew(item, this.told.unusedIdFor(item));
    }
    return renewed.size > 0;
  }

  private showLastResults(picture: Picture): void {
    // Rerun Last Run takes this request. As a continuous one, it opens no failure by itself.
    const { include, exclude, profile = this.profile } = this.lastRequest ?? {};
    const present = include?.flatMap((item) => this.successorOf(item) ?? []);
    const request = new vscode.TestRunRequest(present, exclude, profile, true, true);
    const run = this.open(request, "Last results");
    run.print("These are the last results that assay has stored.");
    this.show(run, this.rowsToShow(picture));
    this.told.noteRun(run.results, [], false);
    this.needsSummary = false;
    this.close(run);
  }

  private successorOf(item: vscode.TestItem): vscode.TestItem | undefined {
    return [...this.folders.values()].map(({ items }) => items.successorOf(item)).find(Boolean);
  }

  private rowsToShow(picture: Picture): Row[] {
    const all = [...picture.values()].filter(({ result }) => result);
    if (all.length <= MOST_RESULTS) return all;
    const failures = all.filter(({ result }) => isFailure(result?.verdict));
    const changed = [...this.told.wrongIn(picture), ...failures];
    const latest = all.filter(({ item }) => this.told.isInLatest(item)).slice(0, MOST_RESULTS);
    const needed = new Set<Row | undefined>();
    // Each parent takes its icon from this run, so the run needs the cause of that icon.
    for (const row of changed.length > 0 ? changed : latest) {
      for (const item of lineageOf(row.item)) needed.add(picture.get(item)?.cause);
      needed.add(row);
    }
    const above = [...needed].flatMap((row) => (row ? lineageOf(row.item) : []));
    const items = new Set(above);
    return all.filter(({ item }) => items.has(item));
  }

  private show(run: LiveRun, rows: Row[]): void {
    for (const { folder, item, result } of rows) {
      if (result) run.show(folder.folder, item, nameOf(item), result);
    }
    run.flush();
  }

  /** For a group that awaits a new id, this also makes the explorer work its icon out again. */
  private markOutdated(picture: Picture): void {
    const isDue = ({ item, isStale }: Row) =>
      isStale && this.told.shownOf(item)?.isOutdated === false;
    const due = new Set([...picture.values()].filter(isDue).map(({ item }) => item));
    for (const item of due) this.told.noteOutdated(item);
    const topmost = [...due].filter(({ parent }) => !parent || !due.has(parent));
    if (topmost.length > 0) this.controller.invalidateTestResults(topmost);
  }

  private open(request: vscode.TestRunRequest, name?: string): LiveRun {
    // The store keeps results, so VS Code need not. It does keep a run that it has started itself.
    const run = this.controller.createTestRun(request, name, false);
    run.onDidDispose(() => run === this.lastEnded && void this.clear());
    return new LiveRun(request, run);
  }

  /** The editor shows the coverage of the last run to end, so each run carries it. */
  private close({ run }: LiveRun): void {
    const files = this.coverageFiles();
    for (const file of files) run.addCoverage(file);
    this.shownCoverage = signatureOf(files);
    this.lastEnded = run;
    run.end();
  }

  private coverageFiles(): vscode.FileCoverage[] {
    const folders = this.showsCoverage ? [...this.folders.values()] : [];
    return folders.flatMap(({ coverage }) => coverage.files());
  }

  /** VS Code has dropped even the last run that ended, as it does only for Clear All Results. */
  private async clear(): Promise<void> {
    this.told.noteCleared();
    this.showsCoverage = false;
    this.shownCoverage = signatureOf([]);
    this.isClearing = true;
    await Promise.allSettled([...this.folders.values()].map((folder) => folder.clearResults()));
    this.isClearing = false;
    this.refreshSoon();
  }
}
