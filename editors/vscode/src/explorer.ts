import * as vscode from "vscode";
import { findCause } from "./cause_search";
import { Folder } from "./folder";
import * as protocol from "./protocol";
import { Results } from "./results";
import { Run } from "./run";
import { isOffered, tagOf } from "./tags";
import { prepareToRun } from "./trust";
import { watchFolder } from "./watch";
import { WatchStatus } from "./watch_status";

/** One folder's part of a request. */
interface Share {
  folder: Folder;
  wish: protocol.Wish;
  items: vscode.TestItem[];
}

/**
 * Takes the editor's requests to the folders. They share one controller, as VS Code shows the
 * summary, the messages and the coverage of one run only, and a run has one controller.
 */
export class Explorer {
  readonly controller = vscode.tests.createTestController("assay", "assay");
  /** By their URIs. */
  readonly folders = new Map<string, Folder>();
  readonly watches = new WatchStatus();
  readonly profiles: Record<protocol.Mode, vscode.TestRunProfile>;
  /** Coverage that tells the tests apart, at the cost of more time. */
  readonly perTest: vscode.TestRunProfile;
  readonly results: Results;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly log: vscode.OutputChannel,
    memory: vscode.Memento,
  ) {
    const { Run, Debug, Coverage } = vscode.TestRunProfileKind;
    this.profiles = {
      run: this.makeProfile("Run", "run", Run),
      debug: this.makeProfile("Debug", "debug", Debug),
      coverage: this.makeProfile("Coverage", "coverage", Coverage),
      bench: this.makeProfile("Bench", "bench", Run),
      fuzz: this.makeProfile("Fuzz", "fuzz", Run),
    };
    this.perTest = this.makeProfile("Coverage per Test", "coverage", Coverage, false);
    this.results = new Results(this.controller, this.folders, this.profiles.run, memory);
    this.controller.resolveHandler = (item) => item && this.ownerOf(item)?.expand(item);
    this.controller.refreshHandler = async (token) =>
      void (await Promise.all([...this.folders.values()].map((folder) => folder.refresh(token))));
  }

  add(place: vscode.WorkspaceFolder): void {
    const folder = new Folder(place, this.controller, this.extension, this.log);
    folder.onDidChange(() => this.results.refreshSoon());
    this.folders.set(`${place.uri}`, folder);
  }

  remove(folder: Folder): void {
    this.folders.delete(`${folder.folder.uri}`);
    void folder.dispose();
    this.results.refreshSoon();
  }

  /** For a lens or a command. The run shows in the tree like any other. */
  async start(folder: Folder, mode: protocol.Mode, wish: protocol.Wish): Promise<void> {
    if (!(await prepareToRun())) return;
    const items = folder.items.selectedBy(wish).filter((item) => isOffered(mode, item));
    const request = new vscode.TestRunRequest(items, [], this.profiles[mode], false, false);
    await this.serve(request, [{ folder, wish, items }]);
  }

  /** For a test's menu. `manner` says how to run the items, which may be of several folders. */
  async startItems(items: vscode.TestItem[], manner: protocol.Wish): Promise<void> {
    if (!(await prepareToRun())) return;
    const request = new vscode.TestRunRequest(items, [], this.profiles.run, false, false);
    const inManner = (share: Share) => ({ ...share, wish: { ...share.wish, ...manner } });
    await this.serve(request, this.sharesOf(request).map(inManner));
  }

  /** One folder at a time, as a search would disturb another. */
  async findCauses(items: vscode.TestItem[]): Promise<void> {
    const request = new vscode.TestRunRequest(items, [], this.profiles.run);
    for (const { folder, wish } of this.sharesOf(request)) await findCause(folder, wish);
  }

  /** Watches every test of a folder. */
  async startWatch(folder: Folder): Promise<void> {
    const items = folder.items.selectedBy({});
    const request = new vscode.TestRunRequest(items, [], this.profiles.run, true);
    await this.watch(request, [{ folder, wish: {}, items }]);
  }

  async dispose(): Promise<void> {
    this.results.dispose();
    this.watches.dispose();
    await Promise.all([...this.folders.values()].map((folder) => folder.dispose()));
    this.controller.dispose();
  }

  private makeProfile(
    label: string,
    mode: protocol.Mode,
    kind: vscode.TestRunProfileKind,
    canBeDefault = true,
  ) {
    // Benchmarks and searches never happen as a side effect.
    const isDeliberate = mode === "bench" || mode === "fuzz";
    const profile = this.controller.createRunProfile(
      label,
      kind,
      (request, token) =>
        request.continuous
          ? this.watch(request, this.sharesOf(request), token)
          : this.serve(request, this.sharesOf(request)),
      canBeDefault && !isDeliberate,
      tagOf(mode),
      !isDeliberate && mode !== "debug",
    );
    const details = async (file: vscode.FileCoverage, test?: vscode.TestItem) => {
      const owner = [...this.folders.values()].find(({ coverage }) => coverage.owns(file));
      return (await owner?.coverage.details(file, test)) ?? [];
    };
    profile.loadDetailedCoverage = (_run, file) => details(file);
    profile.loadDetailedCoverageForTest = (_run, file, test) => details(file, test);
    return profile;
  }

  private ownerOf(item: vscode.TestItem): Folder | undefined {
    return [...this.folders.values()].find(({ items }) => items.holds(item));
  }

  private modeOf({ profile }: vscode.TestRunRequest): protocol.Mode {
    if (profile === this.perTest) return "coverage";
    return protocol.MODES.find((mode) => profile === this.profiles[mode]) ?? "run";
  }

  private sharesOf(request: vscode.TestRunRequest): Share[] {
    const mode = this.modeOf(request);
    const asked = request.include ?? [...this.controller.items].map(([, item]) => item);
    // A rerun of the last results can name benchmarks beside tests.
    const offered = asked.filter((item) => isOffered(mode, item));
    return [...this.folders.values()].flatMap((folder) => {
      const own = (all: readonly vscode.TestItem[]) =>
        all.filter((item) => folder.items.holds(item));
      const idsOf = (all: vscode.TestItem[]) =>
        all.flatMap((item) => folder.items.entryOf(item)?.node.id ?? []);
      const isTop = (item: vscode.TestItem) => item === folder.items.top;
      const items = own(offered.length > 0 ? offered : asked);
      const excluded = own(request.exclude ?? []);
      if (items.length === 0 || excluded.some(isTop)) return [];
      const isWhole = !request.include || items.some(isTop);
      const wish = {
        ids: isWhole ? undefined : idsOf(items),
        exclude: idsOf(excluded),
        perTest: request.profile === this.perTest || undefined,
      };
      return { folder, wish, items };
    });
  }

  private async serve(request: vscode.TestRunRequest, shares: Share[]): Promise<void> {
    const mode = this.modeOf(request);
    this.results.showsCoverage = mode === "coverage";
    const live = this.results.begin(request);
    const runIn = async ({ folder, wish, items }: Share) => {
      const run = new Run(folder, live, mode, items, wish);
      const send = (order: protocol.Wish) =>
        folder.server.order(protocol.run, { ...order, mode }, (all) => run.take(all), run.token);
      try {
        run.conclude(await folder.baselines.send(wish, send), wish);
      } catch (error) {
        run.fail(error);
      } finally {
        run.end();
      }
    };
    // These two need the machine, or the user's attention, to themselves.
    if (mode === "bench" || mode === "debug") {
      for (const share of shares) await runIn(share);
    } else {
      await Promise.all(shares.map(runIn));
    }
    await this.results.end(live);
  }

  private async watch(
    request: vscode.TestRunRequest,
    shares: Share[],
    ended?: vscode.CancellationToken,
  ): Promise<void> {
    const mode = this.modeOf(request);
    if (mode === "coverage") this.results.showsCoverage = true;
    await this.watches.during(async (token) => {
      const watchIn = ({ folder, wish }: Share) =>
        watchFolder(folder, this.results, request, { ...wish, mode }, token);
      await Promise.all(shares.map(watchIn));
    }, ended);
  }
}
