import * as vscode from "vscode";
import { attach } from "./debugging";
import type { Folder } from "./folder";
import { FuzzProgress, searchText } from "./fuzz_progress";
import { MOST_FAILURES } from "./items";
import type { LiveRun } from "./live_run";
import { Progress } from "./progress";
import {
  isFailure,
  isRefusal,
  type Mode,
  type Result,
  type RunEvent,
  type Summary,
  type WatchEvent,
  type Wish,
} from "./protocol";
import { outcomeText } from "./repeats";
import { isOffered } from "./tags";
import { durationText, messageOf, plainLabel, showError, withLineEnd } from "./text";

/** The numbers of a benchmark, a search or repeated runs. */
function figuresOf(result: Result): string | undefined {
  const { benchmark, executions, executionsPerSecond = 0, repeats } = result;
  if (repeats) return outcomeText(repeats);
  return executions === undefined
    ? benchmark?.text
    : searchText({ executions, executionsPerSecond });
}

/** Follows the events of one server's run. */
export class Run {
  private readonly cancellation = new vscode.CancellationTokenSource();
  private readonly listener: vscode.Disposable;
  private readonly busy = new Set<vscode.TestItem>();
  private failures = 0;
  private readonly progress?: FuzzProgress;
  /** A repeated run has no results until its end, so this counts its rounds. */
  private readonly rounds?: Progress;

  /** @param due They are queued at the first event, as a run that is refused has none. */
  constructor(
    private readonly folder: Folder,
    private readonly live: LiveRun,
    private readonly mode: Mode,
    private readonly due: vscode.TestItem[] = [],
    { repeat, untilFail }: Wish = {},
  ) {
    this.due = [...due];
    this.listener = live.run.token.onCancellationRequested(() => this.cancellation.cancel());
    if (live.run.token.isCancellationRequested) this.cancellation.cancel();
    const cancel = () => this.cancellation.cancel();
    if (mode === "fuzz") this.progress = new FuzzProgress(cancel);
    if (untilFail) this.rounds = new Progress("Running until a failure", cancel);
    else if (repeat) this.rounds = new Progress("Running repeatedly", cancel);
  }

  get token(): vscode.CancellationToken {
    return this.cancellation.token;
  }

  take(events: (RunEvent | WatchEvent)[]): void {
    this.enqueue(this.due.splice(0));
    for (const event of events) this.takeEvent(event);
    this.live.flush();
  }

  /** Without a summary, the user has backed out before it began. */
  conclude(summary?: Summary, { failed }: Wish = {}): void {
    if (!summary) return this.print("The run was cancelled.");
    const counts = (["passed", "failed", "errored", "quarantined", "skipped"] as const)
      .filter((verdict) => summary[verdict])
      .map((verdict) => `${summary[verdict]} ${verdict}`);
    if (summary.shortfall) this.complain(summary.shortfall);
    else if (summary.interrupted) this.print("The run was cancelled.");
    else if (counts.length === 0)
      this.print(failed ? "No test has failed." : "No test is affected.");
    else this.print(`${counts.join(", ")} in ${durationText(summary.durationMs)}`);
    if (summary.seed) {
      this.print(`The order was shuffled. To replay it, give \`assay run\` --seed ${summary.seed}`);
    }
    if (summary.leftOut) {
      const names = summary.leftOut.map(({ path, what }) => `${path} (${what})`);
      this.print(`These look like tests, and are not run: ${names.join(", ")}`);
    }
    if (summary.breach) this.complain(summary.breach);
  }

  fail(error: unknown): void {
    const cause = messageOf(error);
    this.complain(isRefusal(error) ? cause : `the server did not finish the run: ${cause}`);
  }

  end(): void {
    this.progress?.end();
    this.rounds?.end();
    for (const item of this.busy) item.busy = false;
    this.listener.dispose();
    this.cancellation.dispose();
  }

  /** Marks as queued those of these that its mode runs. Their subtests are left to their own events. */
  private enqueue(items: vscode.TestItem[]): void {
    for (const item of items) {
      const kind = this.folder.items.entryOf(item)?.node.kind ?? "group";
      if (!isOffered(this.mode, item) || this.live.request.exclude?.includes(item)) continue;
      if (kind === "group") this.enqueue([...item.children].map(([, child]) => child));
      else this.live.enqueue(item);
    }
  }

  private takeEvent(event: RunEvent | WatchEvent): void {
    const { items, folder, server } = this.folder;
    if (event.type === "result" && isFailure(event.verdict) && !event.cancelled) {
      if (++this.failures <= MOST_FAILURES) items.unfold(event.id);
    }

    const item = "id" in event ? items.get(event.id ?? "")?.item : undefined;
    if (event.type === "started" && item) {
      // It may only be on the way to a subtest, and a state cannot be taken back.
      const mayBePartial = item.children.size > 0 && !this.live.unfinished.has(item);
      if (mayBePartial) this.busy.add(Object.assign(item, { busy: true }));
      else this.live.start(item);
    } else if (event.type === "step" && item) {
      this.busy.add(Object.assign(item, { busy: event.step !== null }));
      if (event.step !== null) this.rounds?.show(`${plainLabel(event.step)} ${item.label}`);
    } else if (event.type === "output" && this.mode === "debug") {
      this.live.write(event.text, item);
    } else if (event.type === "output") {
      const name = item?.label ?? "a process";
      this.live.write(`--- output of ${name}, outside its tests\n${withLineEnd(event.text)}`);
    } else if (event.type === "progress" && item) {
      this.live.start(item);
      this.progress?.report({ id: event.id, label: item.label }, event);
    } else if (event.type === "result") {
      this.progress?.finish(event.id);
      if (item?.busy) item.busy = false;
      this.takeResult(item, event, event.path);
    } else if (event.type === "debug") {
      attach(folder, this.live.run, event)
        .then(() => (event.heldProcess === null ? undefined : server.release(event.heldProcess)))
        .catch((error: unknown) => {
          this.complain(messageOf(error));
          this.cancellation.cancel();
        });
    } else if (event.type === "host") {
      const instead = event.asked ? `, not the ${event.asked} that was asked for` : "";
      this.print(`The tests run in VS Code ${event.version} (${event.name})${instead}`);
    } else if (event.type === "notice" || event.type === "warning") {
      this.print(`${event.type === "warning" ? "warning: " : ""}${event.message}`);
    }
  }

  private takeResult(item: vscode.TestItem | undefined, result: Result, path: string[]): void {
    const name = plainLabel(path.join(" > "));
    const figures = figuresOf(result);
    if (figures) this.live.write(`${name}: ${figures}\n`, item);
    if (result.cancelled) return;
    for (const file of result.crashers ?? []) {
      this.folder.crashers.announce(path.at(-1) ?? "", result.message, file);
    }
    // Under a debugger the output has come as it was written.
    const shown = this.mode === "debug" ? { ...result, output: "" } : result;
    this.live.show(this.folder.folder, item, name, shown);
  }

  /** Several folders share the console. */
  private print(line: string): void {
    const isOneOfMany = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
    this.live.print(isOneOfMany ? `${this.folder.folder.name}: ${line}` : line);
  }

  private complain(message: string): void {
    this.print(message);
    showError(message);
  }
}
