import * as vscode from "vscode";

const BUDGETS = [
  { label: "30 seconds", budget: "30s" },
  { label: "5 minutes", budget: "5m" },
  { label: "30 minutes", budget: "30m" },
  { label: "Until stopped", budget: "0" },
  { label: "Another duration…", budget: undefined },
];

/** The server judges what is typed. Undefined if the user backs out. */
export async function askForBudget(folder: vscode.WorkspaceFolder): Promise<string | undefined> {
  const choice = await vscode.window.showQuickPick(BUDGETS, { placeHolder: "How long to fuzz" });
  if (!choice || choice.budget) return choice?.budget;
  const typed = await vscode.window.showInputBox({
    prompt: "How long to fuzz, such as 90s or 1h30m; 0 goes on until stopped",
    value: vscode.workspace.getConfiguration("assay", folder).get("fuzz.for"),
  });
  return typed?.trim() || undefined;
}
