import * as vscode from "vscode";
import { showError } from "./text";

/** Does what the editor does before a run of its own, and says whether one may start. */
export async function prepareToRun(): Promise<boolean> {
  if (!vscode.workspace.isTrusted) {
    showError("this workspace is not trusted, so its tests are only listed");
    return false;
  }
  if (vscode.workspace.getConfiguration("testing").get("saveBeforeTest")) {
    await vscode.workspace.saveAll(false);
  }
  return true;
}
