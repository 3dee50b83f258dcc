import * as vscode from "vscode";
import type { DebugTarget } from "./protocol";
import { plainLabel } from "./text";

/** Stands for a debug adapter that the server has started, so no other extension is needed. */
const OWN_TYPE = "assay";

export function registerDebugAdapter(): vscode.Disposable {
  return vscode.debug.registerDebugAdapterDescriptorFactory(OWN_TYPE, {
    createDebugAdapterDescriptor: ({ configuration }) =>
      new vscode.DebugAdapterServer(configuration.adapterPort, "127.0.0.1"),
  });
}

function isInstalled(type: string): boolean {
  return vscode.extensions.all.some(({ packageJSON }) =>
    packageJSON.contributes?.debuggers?.some((each: { type: string }) => each.type === type),
  );
}

/** Attaches to a test process. VS Code ends the session with the run, and the run with it. */
export async function attach(
  folder: vscode.WorkspaceFolder,
  run: vscode.TestRun,
  { path, configuration, adapterPort }: DebugTarget,
): Promise<void> {
  const options = vscode.workspace
    .getConfiguration("assay", folder)
    .get<Record<string, object>>("debugOptions", {});
  const whole = {
    name: plainLabel(path.at(-1) ?? "").replaceAll("${", "$ {"),
    cwd: folder.uri.fsPath,
    ...configuration,
    ...(adapterPort === null ? {} : { type: OWN_TYPE, adapterPort }),
    ...options[configuration.type],
  };
  if (!isInstalled(whole.type)) {
    throw new Error(
      `no extension provides the debugger "${whole.type}": install one, or choose another debugger in assay's settings`,
    );
  }
  if (!(await vscode.debug.startDebugging(folder, whole, { testRun: run }))) {
    throw new Error(`the debugger "${whole.type}" could not attach`);
  }
}
