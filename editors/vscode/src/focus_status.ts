import * as vscode from "vscode";

export function countFocused(): number {
  return vscode.languages
    .getDiagnostics()
    .flatMap(([, diagnostics]) => diagnostics)
    .filter(({ source, code }) => source === "assay" && code === "focus").length;
}

/** Warns in the status bar while any test is focused. It follows the server's diagnostics. */
export class FocusStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "assay.focus",
    vscode.StatusBarAlignment.Left,
  );
  private readonly listener = vscode.languages.onDidChangeDiagnostics(() => this.update());

  constructor() {
    this.item.name = "Focused Tests";
    this.item.tooltip = "Focused tests skip the others, and fail in CI";
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    this.item.command = "workbench.actions.view.problems";
  }

  dispose(): void {
    this.listener.dispose();
    this.item.dispose();
  }

  private update(): void {
    const count = countFocused();
    this.item.text = `$(warning) ${count} focused`;
    if (count > 0) this.item.show();
    else this.item.hide();
  }
}
