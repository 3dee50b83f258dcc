import * as vscode from "vscode";

/**
 * Puts the cursor on a line that has just been written to the active editor's file. The editor
 * reads the file only later, which pushes a cursor that is already there off the new line.
 */
export async function selectWrittenLine({ uri, range }: vscode.Location): Promise<void> {
  const lineCount = `${Buffer.from(await vscode.workspace.fs.readFile(uri))}`.split("\n").length;
  const editor = vscode.window.activeTextEditor;
  if (!editor || `${editor.document.uri}` !== `${uri}`) return;
  const select = () => {
    if (editor.document.lineCount !== lineCount) return false;
    editor.selection = new vscode.Selection(range.start, range.start);
    return true;
  };
  if (select()) return;
  const listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (document !== editor.document || contentChanges.length === 0) return;
    listener.dispose();
    select();
  });
}
