import * as vscode from "vscode";
import type { Crashers } from "./crashers";
import { attach } from "./debugging";
import { FuzzProgress, searchText } from "./fuzz_progress";
import { type Items, MOST_FAILURES } from "./items";
import {
  isFailure,
  isRefusal,
  type Mode,
  type Result,
  type RunEvent,
  type Summary,
  type WatchEvent,
} from "./protocol";
import { isOffered } from "./tags";
import { durationText, messageOf, plainLabel, showError, terminalText } from "./text";
import type { Verdicts } from "./verdicts";

/** All that is known of an attempt that has no message in the editor. */
function accountOf({ message, output, expected, actual, stack = [] }: Result): string {
  const lines = [
    output.includes(message) ? "" : message,
    expected === undefined ? "" : `expected: ${expected}\nactual: ${actual}`,
    ...stack.map(({ file, line }) => `    at ${file}:${line}`),
    output.trimEnd(),
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

export interface RunSetting {
  folder: vscode.WorkspaceFolder;
  items: Items;
  verdicts: Verdicts;
  crashers: Crashers;
  /** Lets a process go on that waits for its debugger. */
  release(process: number): Promise<void>;
}

/** The numbers of a benchmark or a search. */
function figuresOf({ benchmark, executions, executionsPerSecond = 0 }: Result): string | undefined {
  return executions === undefined
    ? benchmark?.text
    : searchText({ executions, executionsPerSecond });
}

/** One of the server's runs, as the editor shows it. */
export class Run {
  private readonly run: vscode.TestRun;
  private readonly cancellation = new vscode.CancellationTokenSource();
  private readonly unfinished = new Set<vscode.TestItem>();
  private readonly busy = new Set<vscode.TestItem>();
  /** Output of no item. Each call is a message to the editor, so a batch makes one. */
  private looseOutput = "";
  private failures = 0;
  private readonly progress?: FuzzProgress;

  constructor(
    private readonly setting: RunSetting,
    private readonly request: vscode.TestRunRequest,
    private readonly mode: Mode = "run",
  ) {
    this.run = setting.verdicts.beginOwn(request);
    this.run.token.onCancellationRequested(() => this.cancellation.cancel());
    if (mode === "fuzz") this.progress = new FuzzProgress(() => this.cancellation.cancel());
  }

  get token(): vscode.CancellationToken {
    return this.cancellation.token;
  }

  /** Marks as queued those of these that its mode runs. Their subtests are left to their own events. */
  enqueue(items: Iterable<vscode.TestItem>): void {
    for (const item of items) {
      const kind = this.setting.items.get(item.id)?.node.kind;
      if (!isOffered(this.mode, item) || this.request.exclude?.includes(item)) continue;
      if (kind === "group") {
        this.enqueue([...item.children].map(([, child]) => child));
      } else if (kind) {
        this.unfinished.add(item);
        this.run.enqueued(item);
      }
    }
  }

  take(events: (RunEvent | WatchEvent)[]): void {
    for (const event of events) this.takeEvent(event);
    this.flushOutput();
  }

  private takeEvent(event: RunEvent | WatchEvent): void {
    if (event.type === "result" && isFailure(event.verdict) && !event.cancelled) {
      if (++this.failures <= MOST_FAILURES) this.setting.items.unfold(event.id);
    }

    const item = "id" in event ? this.setting.items.get(event.id ?? "")?.item : undefined;
    if (event.type === "started" && item) {
      this.unfinished.add(item);
      this.run.started(item);
    } else if (event.type === "step" && item) {
      this.busy.add(Object.assign(item, { busy: event.step !== null }));
    } else if (event.type === "output") {
      this.write(event.text, item);
    } else if (event.type === "progress" && item) {
      this.unfinished.add(item);
      this.run.started(item);
      this.progress?.report(item, event);
    } else if (event.type === "result") {
      this.progress?.finish(event.id);
      this.takeResult(item, event, event.path);
    } else if (event.type === "debug") {
      attach(this.setting.folder, this.run, event)
        .then(() =>
          event.heldProcess === null ? undefined : this.setting.release(event.heldProcess),
        )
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

  /** Without a summary, the user has backed out before it began. */
  conclude(summary?: Summary): void {
    if (!summary) return this.print("The run was cancelled.");
    const counts = (["passed", "failed", "errored", "skipped"] as const)
      .filter((verdict) => summary[verdict] > 0)
      .map((verdict) => `${summary[verdict]} ${verdict}`);
    if (summary.shortfall) this.complain(summary.shortfall);
    else if (summary.interrupted) this.print("The run was cancelled.");
    else if (counts.length === 0) this.print("No test is affected.");
    else this.print(`${counts.join(", ")} in ${durationText(summary.durationMs)}`);
    if (summary.leftOut) {
      const names = summary.leftOut.map(({ path, what }) => `${path} (${what})`);
      this.print(`These look like tests, and are not run: ${names.join(", ")}`);
    }
    if (summary.breach) this.complain(summary.breach);
  }

  fail(error: unknown): void {
    const isRefused = isRefusal(error);
    const message = isRefused
      ? error.message
      : `the server did not finish the run: ${messageOf(error)}`;
    this.complain(message);
    // A refusal comes before any test has run.
    if (isRefused) return;
    for (const item of this.unfinished) {
      const result = { verdict: "errored", message, output: "", durationMs: 0 } as const;
      this.setting.verdicts.show(this.run, item, { ...result, file: null, line: null });
    }
    this.unfinished.clear();
  }

  async end(): Promise<void> {
    this.progress?.end();
    for (const item of this.busy) item.busy = false;
    this.setting.verdicts.restore(this.unfinished);
    this.cancellation.dispose();
    await this.setting.verdicts.endOwn(this.run);
  }

  private takeResult(item: vscode.TestItem | undefined, result: Result, path: string[]): void {
    const name = plainLabel(path.join(" > "));
    const figures = figuresOf(result);
    if (figures) this.write(`${name}: ${figures}\n`, item);
    if (result.cancelled) return;
    for (const file of result.crashers ?? []) {
      void this.setting.crashers.announce(path.at(-1) ?? "", result.message, file);
    }

    const isDebugging = this.request.profile?.kind === vscode.TestRunProfileKind.Debug;
    result.earlierFailures?.forEach((attempt, index) => {
      this.write(
        `--- attempt ${index + 1} ${attempt.verdict}: ${name}\n${accountOf(attempt)}`,
        item,
      );
    });
    const output = isDebugging ? "" : result.output;
    const remark = output.includes(result.message) ? "" : `${result.message}\n`;
    if (output || remark || result.flaky) {
      const title = `--- ${result.flaky ? "flaky" : result.verdict}: ${name}`;
      const text = `${title}\n${remark}${output}`.replace(/\n?$/, "\n");
      this.write(text, item);
    }
    if (!item) return;
    this.unfinished.delete(item);
    this.setting.verdicts.show(this.run, item, result);
  }

  private write(text: string, item?: vscode.TestItem): void {
    if (item) {
      this.flushOutput();
      this.run.appendOutput(terminalText(text), undefined, item);
    } else {
      this.looseOutput += text;
    }
  }

  private flushOutput(): void {
    if (this.looseOutput) this.run.appendOutput(terminalText(this.looseOutput));
    this.looseOutput = "";
  }

  private print(line: string): void {
    this.write(`${line}\n`);
    this.flushOutput();
  }

  private complain(message: string): void {
    this.print(message);
    showError(message);
  }
}
