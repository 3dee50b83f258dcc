import type * as vscode from "vscode";
import { accountOf, messagesFor, notesOn } from "./failures";
import { isFailure, type Result } from "./protocol";
import { frequencyText } from "./repeats";
import { terminalText, withLineEnd } from "./text";

/** One of VS Code's runs while it is open. It notes what it is told, for `Results`. */
export class LiveRun {
  readonly results = new Map<vscode.TestItem, Result>();
  readonly unfinished = new Set<vscode.TestItem>();
  /** Tests that ran in part. Whether that gives their verdict depends on the rest, which the store has. */
  readonly partial = new Set<vscode.TestItem>();
  /** Each errs many tests, and is shown once. */
  private readonly buildErrors = new Set<string>();
  /** Output of no item. Each call is a message to the editor, so a batch makes one. */
  private looseOutput = "";

  constructor(
    readonly request: vscode.TestRunRequest,
    readonly run: vscode.TestRun,
  ) {}

  enqueue(item: vscode.TestItem): void {
    this.unfinished.add(item);
    this.run.enqueued(item);
  }

  start(item: vscode.TestItem): void {
    this.unfinished.add(item);
    this.run.started(item);
  }

  /** A test that is folded has no item, and shows only in the console. */
  show(
    folder: vscode.WorkspaceFolder,
    item: vscode.TestItem | undefined,
    name: string,
    result: Result,
  ): void {
    const { verdict, message } = result;
    const isRepeat = this.buildErrors.has(message);
    if (result.reason === "build") this.buildErrors.add(message);
    // A test that only failed along with its subtests leaves the telling to them.
    const isSilent = [result, ...(result.repeats?.distinct ?? [])].every((each) => !each.message);
    const isToldElsewhere = isRepeat || (isSilent && Boolean(item?.children.size));
    if (!isRepeat) this.describe(item, name, isToldElsewhere ? { ...result, file: null } : result);
    if (!item) return;
    if (isFailure(verdict)) {
      this.setState(item, result, isToldElsewhere ? [] : messagesFor(folder, result));
    } else if (result.partial && !this.unfinished.has(item)) {
      this.partial.add(item);
    } else {
      this.setState(item, result);
    }
  }

  setState(item: vscode.TestItem, result: Result, messages: vscode.TestMessage[] = []): void {
    const { verdict } = result;
    this.unfinished.delete(item);
    this.results.set(item, result);
    const duration = result.durationMs || undefined;
    if (verdict === "passed") this.run.passed(item, duration);
    else if (verdict === "skipped") this.run.skipped(item);
    else this.run[verdict](item, messages, duration);
  }

  write(text: string, item?: vscode.TestItem): void {
    if (item) {
      this.flush();
      this.run.appendOutput(terminalText(text), undefined, item);
    } else {
      this.looseOutput += text;
    }
  }

  print(line: string): void {
    this.write(`${line}\n`);
    this.flush();
  }

  flush(): void {
    if (this.looseOutput) this.run.appendOutput(terminalText(this.looseOutput));
    this.looseOutput = "";
  }

  private describe(item: vscode.TestItem | undefined, name: string, result: Result): void {
    const { earlierFailures = [], flaky, verdict, repeats } = result;
    if (repeats?.distinct.length) {
      const accounts = repeats.distinct.map(
        (each) => `--- ${each.verdict} ${frequencyText(each)}: ${name}\n${accountOf(each)}`,
      );
      return this.write(accounts.join("") + notesOn(result), item);
    }
    earlierFailures.forEach((attempt, index) => {
      this.write(
        `--- attempt ${index + 1} ${attempt.verdict}: ${name}\n${accountOf(attempt)}`,
        item,
      );
    });
    // A flaky test has its first failure's message, which is shown above.
    const isPlain = earlierFailures.length > 0 && !isFailure(verdict);
    const account = (isPlain ? withLineEnd(result.output) : accountOf(result)) + notesOn(result);
    if (account || flaky) this.write(`--- ${flaky ? "flaky" : verdict}: ${name}\n${account}`, item);
  }
}
