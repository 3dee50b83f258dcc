import * as vscode from "vscode";
import type { Folder } from "./folder";
import type { LiveRun } from "./live_run";
import * as protocol from "./protocol";
import type { Results } from "./results";
import { Run } from "./run";
import { messageOf, showError } from "./text";

/** One of the server's watches. Each change that sets tests running makes a run of its own. */
class Watch {
  private current?: { live: LiveRun; run: Run };
  private lastError = "";
  /** Events wait while a run ends. */
  private turn = Promise.resolve();

  constructor(
    private readonly folder: Folder,
    private readonly results: Results,
    private readonly request: vscode.TestRunRequest,
    private readonly onRunCancelled: () => void,
  ) {}

  take(events: (protocol.RunEvent | protocol.WatchEvent)[]): void {
    this.turn = this.turn.then(async () => {
      for (const event of events) {
        if (event.type === "begin") this.beginRun();
        else if (event.type === "end") await this.conclude(event);
        else this.current?.run.take([event]);
      }
    });
  }

  async end(): Promise<void> {
    await this.turn;
    await this.endRun();
  }

  private beginRun(): void {
    if (this.current) return;
    // VS Code merges the runs of one request, in which a verdict can only get worse.
    const { include, exclude, profile } = this.request;
    const live = this.results.begin(new vscode.TestRunRequest(include, exclude, profile, true));
    this.current = { live, run: new Run(this.folder, live, "run") };
    this.current.run.token.onCancellationRequested(this.onRunCancelled);
  }

  private async conclude(event: protocol.WatchEvent & { type: "end" }): Promise<void> {
    const error = "error" in event ? event.error : "";
    // It would otherwise come again with each save.
    if (error && error !== this.lastError) showError(error);
    this.lastError = error;
    if (!("error" in event)) this.current?.run.conclude(event);
    await this.endRun();
  }

  private async endRun(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    current?.run.end();
    if (current) await this.results.end(current.live);
  }
}

/** Watches until it is cancelled or its folder closes, and goes on with the next server if one ends. */
export async function watchFolder(
  folder: Folder,
  results: Results,
  request: vscode.TestRunRequest,
  order: Omit<protocol.Order, "run">,
  token: vscode.CancellationToken,
): Promise<void> {
  let awaitChange = false;
  while (!token.isCancellationRequested) {
    // The server can only cancel a whole watch, so one that waits for a change takes its place.
    const source = new vscode.CancellationTokenSource();
    const listener = token.onCancellationRequested(() => source.cancel());
    const watch = new Watch(folder, results, request, () => source.cancel());
    const successor = folder.server.successor(source.token);
    try {
      const take = watch.take.bind(watch);
      await folder.server.order(protocol.watch, { ...order, awaitChange }, take, source.token);
    } catch (error) {
      if (protocol.isRefusal(error)) return showError(`the watch has ended: ${messageOf(error)}`);
    } finally {
      await watch.end();
    }
    const isRestarted = await successor;
    listener.dispose();
    awaitChange = source.token.isCancellationRequested;
    if (!isRestarted && !awaitChange) return;
  }
}
