import * as vscode from "vscode";

/** Debugs with a breakpoint on a line, and gives an expression's value there. */
export async function valueAt(
  file: string,
  line: number,
  expression: string,
  debug: () => Promise<void>,
): Promise<string> {
  const location = new vscode.Location(vscode.Uri.file(file), new vscode.Position(line - 1, 0));
  vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(location)]);
  let value = "the breakpoint was not hit";
  const listener = vscode.debug.onDidChangeActiveStackItem(async (item) => {
    if (!(item instanceof vscode.DebugStackFrame)) return;
    const { session, frameId, threadId } = item;
    value = (await session.customRequest("evaluate", { expression, frameId })).result;
    await session.customRequest("continue", { threadId });
  });
  try {
    await debug();
    return value;
  } finally {
    listener.dispose();
    vscode.debug.removeBreakpoints(vscode.debug.breakpoints);
  }
}
