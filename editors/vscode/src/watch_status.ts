import * as vscode from "vscode";

/** The watches of all folders, and their count in the status bar. */
export class WatchStatus implements vscode.Disposable {
  private readonly watches = new Set<vscode.CancellationTokenSource>();
  private readonly item = vscode.window.createStatusBarItem(
    "assay.watch",
    vscode.StatusBarAlignment.Left,
  );

  constructor() {
    this.item.name = "Watched Tests";
    this.item.tooltip = "Tests rerun as files change. Click to stop";
    this.item.command = "assay.stopWatch";
  }

  get count(): number {
    return this.watches.size;
  }

  /** Counts a watch for as long as it goes on. `ended` is the editor's own way to stop it. */
  async during(
    watch: (token: vscode.CancellationToken) => Promise<void>,
    ended?: vscode.CancellationToken,
  ): Promise<void> {
    const source = new vscode.CancellationTokenSource();
    const listener = ended?.onCancellationRequested(() => source.cancel());
    this.watches.add(source);
    this.update();
    try {
      await watch(source.token);
    } finally {
      listener?.dispose();
      this.watches.delete(source);
      source.dispose();
      this.update();
    }
  }

  async stopAll(): Promise<void> {
    for (const source of this.watches) source.cancel();
    // Otherwise the explorer would go on showing continuous run as on.
    await vscode.commands.executeCommand("testing.stopContinuousRun");
  }

  dispose(): void {
    this.item.dispose();
  }

  private update(): void {
    this.item.text = `$(eye) ${this.count} watching`;
    if (this.count > 0) this.item.show();
    else this.item.hide();
  }
}
