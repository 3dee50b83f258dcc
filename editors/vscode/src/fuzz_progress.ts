import * as vscode from "vscode";
import type { Search } from "./protocol";

/** A notification has room for few. */
const MOST_TARGETS = 4;

/** Such as "120,000 execs, 40,000/s". */
export function searchText({ executions, executionsPerSecond }: Search): string {
  const figure = (count: number) => count.toLocaleString("en-US");
  return `${figure(executions)} execs, ${figure(executionsPerSecond)}/s`;
}

/** The notification of a run that fuzzes, with the speed of each search. */
export class FuzzProgress {
  /** By id. */
  private readonly lines = new Map<string, string>();
  private progress?: vscode.Progress<{ message: string }>;
  private close?: () => void;

  constructor(cancel: () => void) {
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    void vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Fuzzing", cancellable: true },
      (progress, token) => {
        this.progress = progress;
        token.onCancellationRequested(cancel);
        return closed;
      },
    );
  }

  report({ id, label }: { id: string; label: string }, search: Search): void {
    // Where targets take turns, those that wait give way.
    if (!this.lines.has(id) && this.lines.size === MOST_TARGETS) {
      this.lines.delete([...this.lines.keys()][0]);
    }
    this.lines.set(id, search.executions === 0 ? label : `${label} ${searchText(search)}`);
    this.show();
  }

  finish(id: string): void {
    if (this.lines.delete(id)) this.show();
  }

  end(): void {
    this.close?.();
  }

  private show(): void {
    this.progress?.report({ message: [...this.lines.values()].join(" · ") });
  }
}
