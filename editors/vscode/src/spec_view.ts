import * as vscode from "vscode";
import type { FromView, ToView, ViewState } from "../../../runtime/spec/types";
import type { Folder } from "./folder";
import { locationOf } from "./places";
import { messageOf, showError } from "./text";

const VIEW_TYPE = "assay.spec";

/** One folder's Spec View. The page is the viewer that `assay spec --format html` uses too. */
class SpecPanel {
  private isOutdated = false;
  private isUpdating = false;

  constructor(
    readonly panel: vscode.WebviewPanel,
    private readonly folder: Folder,
    assets: vscode.Uri,
  ) {
    const { webview } = panel;
    const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
    const listeners = vscode.Disposable.from(
      folder.onDidChange(() => this.update()),
      webview.onDidReceiveMessage((message: FromView) =>
        this.take(message).catch((error: unknown) => showError(messageOf(error))),
      ),
    );
    panel.onDidDispose(() => {
      this.isOutdated = false;
      listeners.dispose();
    });
    webview.options = { enableScripts: true, localResourceRoots: [assets] };
    webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
<link rel="stylesheet" href="${asset("viewer.css")}">
</head>
<body><script src="${asset("viewer.js")}"></script></body>
</html>`;
  }

  /** One request at a time, however fast results come. A hidden page asks again when it is shown. */
  private async update(): Promise<void> {
    this.isOutdated = true;
    if (this.isUpdating) return;
    this.isUpdating = true;
    try {
      while (this.isOutdated && this.panel.visible) {
        this.isOutdated = false;
        const text = await this.folder.report("json");
        await this.panel.webview.postMessage({
          folder: `${this.folder.folder.uri}`,
          text,
        } satisfies ToView);
      }
    } catch {
      // The panel has closed, or the server has gone, and its successor's tree brings an update.
    } finally {
      this.isUpdating = false;
    }
  }

  private async take(message: FromView): Promise<void> {
    if (message.type === "reveal") {
      const location = locationOf(this.folder.folder, message);
      const options = { selection: location?.range, viewColumn: vscode.ViewColumn.One };
      if (location) await vscode.window.showTextDocument(location.uri, options);
    } else if (message.type === "copy") {
      await vscode.env.clipboard.writeText(await this.folder.report("markdown"));
      vscode.window.setStatusBarMessage("Copied the spec as Markdown", 3000);
    } else if (message.type === "clear") {
      await this.folder.clearResults();
    } else {
      await this.update();
    }
  }
}

export class SpecViews {
  private readonly panels = new Map<Folder, SpecPanel>();

  constructor(
    private readonly assets: vscode.Uri,
    private readonly folders: ReadonlyMap<string, Folder>,
  ) {}

  /** Lets VS Code bring the views back after a reload. */
  register(): vscode.Disposable {
    return vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel, state: ViewState | undefined) => {
        const folder = this.folders.get(state?.folder ?? "");
        if (folder) this.adopt(panel, folder);
        else panel.dispose();
      },
    });
  }

  show(folder: Folder): void {
    const known = this.panels.get(folder);
    const title = `Spec: ${folder.folder.name}`;
    if (known) known.panel.reveal();
    else
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Beside),
        folder,
      );
  }

  close(folder: Folder): void {
    this.panels.get(folder)?.panel.dispose();
  }

  private adopt(panel: vscode.WebviewPanel, folder: Folder): void {
    this.close(folder);
    this.panels.set(folder, new SpecPanel(panel, folder, this.assets));
    panel.onDidDispose(() => this.panels.delete(folder));
  }
}
