import * as vscode from "vscode";
import { type LanguageClient, type RequestType, State } from "vscode-languageclient/node";
import { Baselines } from "./baselines";
import { clientFor } from "./connection";
import { Coverage } from "./coverage";
import { Crashers } from "./crashers";
import { Items } from "./items";
import * as protocol from "./protocol";
import { Run, type RunSetting } from "./run";
import { isOffered, tagOf } from "./tags";
import { messageOf, showError } from "./text";
import { Verdicts } from "./verdicts";
import { Watch } from "./watch";
import type { WatchStatus } from "./watch_status";

/** Up to this many nodes load unasked, so that the explorer's filter finds them. */
const EAGER_NODES = 5000;
/** Changes come in bursts, and reading coverage can take a while. */
const COVERAGE_DELAY_MS = 200;

/** One workspace folder: its server, its items and its runs. */
export class Folder implements RunSetting {
  readonly controller: vscode.TestController;
  readonly items: Items;
  readonly verdicts: Verdicts;
  readonly coverage: Coverage;
  readonly crashers: Crashers = new Crashers(this);
  private readonly baselines: Baselines;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly disconnected = new vscode.EventEmitter<void>();
  readonly profiles: Record<protocol.Mode, vscode.TestRunProfile>;
  private readonly runs = new Map<number, Run | Watch>();
  private readonly followed = new Set<string>();
  private runCount = 0;
  private coverageTimer?: NodeJS.Timeout;
  private client: Promise<LanguageClient>;

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    private readonly extension: vscode.Uri,
    private readonly log: vscode.OutputChannel,
    readonly watches: WatchStatus,
  ) {
    this.controller = vscode.tests.createTestController(`assay ${folder.uri}`, folder.name);
    this.items = new Items(this.controller, folder);
    this.baselines = new Baselines(folder);

    this.coverage = new Coverage(folder, this.items, async (query) =>
      JSON.parse(await this.coverageText(query)),
    );

    const { Run, Debug, Coverage: Covering } = vscode.TestRunProfileKind;
    const profile = (label: string, mode: protocol.Mode, kind: vscode.TestRunProfileKind) => {
      // Benchmarks and searches never happen as a side effect.
      const isDeliberate = mode === "bench" || mode === "fuzz";
      const made = this.controller.createRunProfile(
        label,
        kind,
        (request, token) => (request.continuous ? this.watch(request, token) : this.serve(request)),
        !isDeliberate,
        tagOf(mode),
        !isDeliberate && kind !== Debug,
      );
      this.coverage.serve(made);
      return made;
    };
    this.profiles = {
      run: profile("Run", "run", Run),
      debug: profile("Debug", "debug", Debug),
      coverage: profile("Coverage", "coverage", Covering),
      bench: profile("Bench", "bench", Run),
      fuzz: profile("Fuzz", "fuzz", Run),
    };
    this.verdicts = new Verdicts(
      this.controller,
      folder,
      this.items,
      this.profiles.run,
      this.coverage,
    );
    this.controller.resolveHandler = (item) => item && this.expand(item);
    this.controller.refreshHandler = (token) => this.refresh(token);
    this.client = this.connect();
  }

  /** Does what the editor does before a run of its own, and says whether one may start. */
  async prepare(): Promise<boolean> {
    if (!vscode.workspace.isTrusted) {
      showError("this workspace is not trusted, so its tests are only listed");
      return false;
    }
    if (vscode.workspace.getConfiguration("testing").get("saveBeforeTest")) {
      await vscode.workspace.saveAll(false);
    }
    return true;
  }

  /** For a lens or a command. The run shows in the tree like any other. */
  async start(mode: protocol.Mode, wish: protocol.Wish): Promise<void> {
    if (!(await this.prepare())) return;
    const { ids, files, failed } = wish;
    const isSelected = (node?: protocol.TreeNode) =>
      node !== undefined &&
      (ids?.includes(node.id) ?? (node.kind !== "group" && files?.includes(node.file ?? "")));
    const chosen = this.items
      .all()
      .filter(
        ({ node }) => isSelected(node) && !isSelected(this.items.get(node.parent ?? "")?.node),
      )
      .map(({ item }) => item)
      .filter((item) => isOffered(mode, item));
    const isEverything = !ids && !files && !failed;
    const include = isEverything ? undefined : chosen;
    await this.serve(
      new vscode.TestRunRequest(include, [], this.profiles[mode], false, false),
      wish,
    );
  }

  /** Without a request, it watches every test. */
  async watch(
    request = new vscode.TestRunRequest(undefined, [], this.profiles.run, true),
    ended?: vscode.CancellationToken,
  ): Promise<void> {
    const order = this.orderFor(request);
    const watch = new Watch(this, request);
    this.runs.set(order.run, watch);
    try {
      await this.watches.during(
        async (token) => void (await this.send(protocol.watch, order, token)),
        ended,
      );
    } catch (error) {
      showError(`the watch has ended: ${messageOf(error)}`);
    } finally {
      this.runs.delete(order.run);
      await watch.end();
    }
  }

  async coverageText(query: protocol.CoverageQuery): Promise<string> {
    return (await (await this.client).sendRequest(protocol.coverage, query)).text;
  }

  async clearCoverage(): Promise<void> {
    await (await this.client).sendRequest(protocol.clearCoverage, {});
    await this.verdicts.refreshCoverage();
  }

  /** For when files or the store may have changed. */
  refreshCoverageSoon(): void {
    clearTimeout(this.coverageTimer);
    this.coverageTimer = setTimeout(() => void this.verdicts.refreshCoverage(), COVERAGE_DELAY_MS);
  }

  async refresh(token?: vscode.CancellationToken): Promise<void> {
    try {
      const order = { run: ++this.runCount, mode: "discover" } as const;
      await this.send(protocol.run, order, token);
    } catch (error) {
      showError(messageOf(error));
    }
  }

  async report(format: string): Promise<string> {
    return (await (await this.client).sendRequest(protocol.report, { format })).text;
  }

  async clearResults(): Promise<void> {
    await (await this.client).sendRequest(protocol.clearResults, {});
  }

  /** The server opens the new file. */
  async scaffold(target: string): Promise<void> {
    try {
      await vscode.workspace.saveAll(false);
      await (await this.client).sendRequest(protocol.scaffold, { target });
    } catch (error) {
      showError(messageOf(error));
    }
  }

  async restart(): Promise<void> {
    this.client = this.disconnect().then(() => this.connect());
    await this.client.catch(() => {});
  }

  async dispose(): Promise<void> {
    clearTimeout(this.coverageTimer);
    this.controller.dispose();
    this.changed.dispose();
    await this.disconnect();
  }

  private connect(): Promise<LanguageClient> {
    const client = clientFor(this.folder, this.extension, this.log);
    client.onNotification(protocol.tree, (change) => this.takeChange(change));
    client.onNotification(protocol.runEvents, ({ run, events }) =>
      this.runs.get(run)?.take(events),
    );
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) return;
      // A new server knows nothing of what its predecessor sent.
      this.items.clear();
      this.followed.clear();
      void this.follow([]);
    });
    const started = client.start().then(() => client);
    started.catch((error: unknown) =>
      this.items.showProblem(
        `Cannot start assay (${messageOf(error)}): check the setting assay.path`,
      ),
    );
    return started;
  }

  private async disconnect(): Promise<void> {
    await this.client.then((client) => client.dispose()).catch(() => {});
    this.disconnected.fire();
  }

  /** The client leaves a request open if it gives up on a server that hangs. */
  async send<Params, Reply>(
    method: RequestType<Params, Reply, void>,
    params: Params,
    token?: vscode.CancellationToken,
  ): Promise<Reply> {
    const reply = (await this.client).sendRequest(method, params, token);
    return new Promise((resolve, reject) => {
      const listener = this.disconnected.event(() => reject(new Error("it was stopped")));
      reply.then(resolve, reject).finally(() => listener.dispose());
    });
  }

  private takeChange(change: protocol.TreeChange): void {
    const unfolded = this.items.apply(change);
    this.verdicts.noteChanges([...change.changed, ...unfolded]);
    this.changed.fire();
    // Typing changes the tree too, and coverage is of what is saved.
    if (!vscode.window.activeTextEditor?.document.isDirty) this.refreshCoverageSoon();
    if (change.changed.some(({ id, size }) => size && !this.followed.has(id))) {
      const roots = [...this.controller.items].flatMap(([id]) => this.items.get(id)?.node ?? []);
      if (roots.reduce((sum, { size }) => sum + (size ?? 0), 0) <= EAGER_NODES) {
        void this.follow(roots.map(({ id }) => id));
      }
    }
  }

  private async expand(item: vscode.TestItem): Promise<void> {
    if (item.parent) this.verdicts.noteChanges(this.items.unfoldPage(item));
    else await this.follow([item.id]);
  }

  private async follow(projects: string[]): Promise<void> {
    for (const id of projects) this.followed.add(id);
    try {
      await (await this.client).sendRequest(protocol.follow, { projects });
    } catch (error) {
      this.log.appendLine(`The tests of ${this.folder.name} did not load: ${messageOf(error)}`);
    }
  }

  async release(process: number): Promise<void> {
    await (await this.client).sendNotification(protocol.release, { process });
  }

  private modeOf({ profile }: vscode.TestRunRequest): protocol.Mode {
    return protocol.MODES.find((mode) => profile === this.profiles[mode]) ?? "run";
  }

  private orderFor(request: vscode.TestRunRequest, wish?: protocol.Wish): protocol.Order {
    const idsOf = (items?: readonly vscode.TestItem[]) => items?.map(({ id }) => id);
    const mode = this.modeOf(request);
    // A rerun of the last results can name benchmarks beside tests.
    const offered = request.include?.filter((item) => isOffered(mode, item));
    const include = offered?.length ? offered : request.include;
    if (mode === "coverage" || !request.continuous) this.coverage.isWanted = mode === "coverage";
    return {
      ...(wish ?? { ids: idsOf(include), exclude: idsOf(request.exclude) }),
      run: ++this.runCount,
      mode,
      releases: true,
    };
  }

  private async serve(request: vscode.TestRunRequest, wish?: protocol.Wish): Promise<void> {
    const order = this.orderFor(request, wish);
    const run = new Run(this, request, this.modeOf(request));
    this.runs.set(order.run, run);
    try {
      run.enqueue(request.include ?? [...this.controller.items].map(([, item]) => item));
      run.conclude(
        await this.baselines.send(order, (each) => this.send(protocol.run, each, run.token)),
      );
    } catch (error) {
      run.fail(error);
    } finally {
      this.runs.delete(order.run);
      await run.end();
    }
  }
}
