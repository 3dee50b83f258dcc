import * as vscode from "vscode";
import { isRefusal, type Summary, type Wish } from "./protocol";

/** How the server refuses `save: true` and `against: true` where no baseline is configured. */
const NO_FILE = /^--(save|against) needs a file/;
const FILTERS = { Baseline: ["json"] };

/** Asks for a baseline's file where a folder's settings name none. */
export class Baselines {
  private last: vscode.Uri;

  constructor(folder: vscode.WorkspaceFolder) {
    this.last = vscode.Uri.joinPath(folder.uri, "bench-baseline.json");
  }

  /** Sends an order, and again with a file if it needs one. Undefined if the user names none. */
  async send(order: Wish, send: (order: Wish) => Promise<Summary>): Promise<Summary | undefined> {
    try {
      return await send(order);
    } catch (error) {
      const field = isRefusal(error) ? NO_FILE.exec(error.message)?.[1] : undefined;
      if (!field) throw error;
      const file = await (field === "save" ? this.askToSave() : this.askToCompare());
      if (!file) return undefined;
      this.last = file;
      return send({ ...order, [field]: file.fsPath });
    }
  }

  private async askToSave(): Promise<vscode.Uri | undefined> {
    const title = "Save Baseline";
    return vscode.window.showSaveDialog({ title, defaultUri: this.last, filters: FILTERS });
  }

  private async askToCompare(): Promise<vscode.Uri | undefined> {
    const options = { title: "Compare with Baseline", defaultUri: this.last, filters: FILTERS };
    return (await vscode.window.showOpenDialog(options))?.[0];
  }
}
