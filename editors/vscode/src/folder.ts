import * as vscode from "vscode";
import { Baselines } from "./baselines";
import { Coverage } from "./coverage";
import { Crashers } from "./crashers";
import { Items } from "./items";
import * as protocol from "./protocol";
import { Server } from "./server";
import { messageOf, showError } from "./text";

/** Up to this many nodes load unasked, so that the explorer's filter finds them. */
const EAGER_NODES = 5000;

/** What the store of one workspace folder knows, as its server tells it. */
export class Folder {
  readonly items: Items;
  readonly server: Server;
  readonly coverage: Coverage;
  readonly crashers: Crashers;
  readonly baselines: Baselines;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly followed = new Set<string>();
  /** The tree is on its way, and may lack verdicts that the store has. */
  isLoading = true;
  /** Counts the servers that have started, so that a late reply ends no later load. */
  private starts = 0;

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    controller: vscode.TestController,
    extension: vscode.Uri,
    private readonly log: vscode.OutputChannel,
  ) {
    this.items = new Items(controller, folder);
    this.baselines = new Baselines(folder);
    this.server = new Server(folder, extension, log, {
      onStarting: () => this.beginLoad(),
      onRunning: () => void this.load(),
      onStopped: (problem) => this.endLoad(problem),
      onTree: (change) => this.takeChange(change),
    });
    this.coverage = new Coverage(folder, this.items, this.server, () => this.changed.fire());
    this.crashers = new Crashers(folder, this.server);
  }

  async refresh(token?: vscode.CancellationToken): Promise<void> {
    try {
      await this.server.order(protocol.run, { mode: "discover" }, () => {}, token);
    } catch (error) {
      showError(messageOf(error));
    }
  }

  async report(format: string): Promise<string> {
    return (await this.server.send(protocol.report, { format })).text;
  }

  async clearResults(): Promise<void> {
    await this.server.send(protocol.clearResults, {});
  }

  /** The server opens the new file. */
  async scaffold(target: string): Promise<void> {
    try {
      await vscode.workspace.saveAll(false);
      await this.server.send(protocol.scaffold, { target });
    } catch (error) {
      showError(messageOf(error));
    }
  }

  async expand(item: vscode.TestItem): Promise<void> {
    const node = this.items.entryOf(item)?.node;
    if (node) await this.follow([node.id]);
    else this.items.unfoldPage(item);
    this.changed.fire();
  }

  async dispose(): Promise<void> {
    this.changed.dispose();
    this.coverage.dispose();
    this.crashers.dispose();
    this.items.dispose();
    await this.server.dispose();
  }

  private beginLoad(): void {
    this.starts++;
    this.isLoading = true;
    this.items.doubtAll();
  }

  /** The items stay as they are across a restart, and those that the new server lacks go after it. */
  private async load(): Promise<void> {
    const start = this.starts;
    // The roots come at once, before their verdicts have been read.
    if (this.items.roots().length === 0) await this.follow([], false);
    const isWhole = (await this.follow([...this.followed])) && (await this.followIfSmall());
    if (start !== this.starts) return;
    if (isWhole) this.items.removeDoubted();
    this.endLoad();
  }

  private endLoad(problem?: string): void {
    if (problem) this.items.showProblem(problem);
    this.isLoading = false;
    this.changed.fire();
  }

  private takeChange(change: protocol.TreeChange): void {
    this.items.apply(change);
    // The server follows a project unasked once one of its files is open, or one of its tests runs.
    for (const { parent } of change.changed) {
      if (parent !== null && this.items.get(parent)?.node.parent === null)
        this.followed.add(parent);
    }
    // Typing changes the tree too, and coverage is of what is saved.
    if (!vscode.window.activeTextEditor?.document.isDirty) this.coverage.outdate();
    this.crashers.closeSettledNotices();
    this.changed.fire();
    if (!this.isLoading && change.changed.some(({ size }) => size)) void this.followIfSmall();
  }

  private async followIfSmall(): Promise<boolean> {
    const roots = this.items.roots().map(({ node }) => node);
    const isSmall = roots.reduce((sum, { size }) => sum + (size ?? 0), 0) <= EAGER_NODES;
    const wanted = roots.filter(({ id }) => isSmall && !this.followed.has(id));
    return wanted.length === 0 || this.follow(wanted.map(({ id }) => id));
  }

  private async follow(projects: string[], verdicts = true): Promise<boolean> {
    for (const id of projects) this.followed.add(id);
    try {
      await this.server.send(protocol.follow, { projects, verdicts });
      return true;
    } catch (error) {
      this.log.appendLine(`The tests of ${this.folder.name} did not load: ${messageOf(error)}`);
      return false;
    }
  }
}
