import type * as vscode from "vscode";
import type { RunEvent, WatchEvent } from "./protocol";
import { Run, type RunSetting } from "./run";
import { showError } from "./text";

/** One of the server's watches. Each change that sets tests running makes a run of its own. */
export class Watch {
  private run?: Run;
  private lastError = "";
  /** Events wait while a run ends. */
  private turn = Promise.resolve();

  constructor(
    private readonly setting: RunSetting,
    private readonly request: vscode.TestRunRequest,
  ) {}

  take(events: (RunEvent | WatchEvent)[]): void {
    this.turn = this.turn.then(async () => {
      for (const event of events) {
        if (event.type === "begin") this.run ??= new Run(this.setting, this.request);
        else if (event.type === "end") await this.endRun(event);
        else this.run?.take([event]);
      }
    });
  }

  async end(): Promise<void> {
    await this.turn;
    await this.run?.end();
  }

  private async endRun(event: WatchEvent & { type: "end" }): Promise<void> {
    const error = "error" in event ? event.error : "";
    // It would otherwise come again with each save.
    if (error && error !== this.lastError) showError(error);
    this.lastError = error;
    if (!("error" in event)) this.run?.conclude(event);
    await this.run?.end();
    this.run = undefined;
  }
}
