import * as vscode from "vscode";
import { titleCase } from "./words";

async function apply(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || editor.selection.isEmpty) {
    void vscode.window.showWarningMessage("Select some text first.");
    return;
  }
  const text = editor.document.getText(editor.selection);
  await editor.edit((edits) => edits.replace(editor.selection, titleCase(text)));
}

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(vscode.commands.registerCommand("titleCase.apply", apply));
}
