import path from "node:path";
import * as vscode from "vscode";

/** Read-only documents of one scheme, for text that can be long and is there to be copied. */
export class Documents {
  /** By their URIs. */
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();

  /** @param afterReload What a document says once its text is gone. */
  constructor(
    private readonly scheme: string,
    private readonly afterReload: string,
  ) {}

  register(): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(this.scheme, {
      onDidChange: this.changed.event,
      provideTextDocumentContent: (uri) => this.texts.get(`${uri}`) ?? this.afterReload,
    });
  }

  /** The source keeps the focus, so that a seed or a breakpoint shows there and not over the text. */
  async show(folder: vscode.WorkspaceFolder, name: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({
      scheme: this.scheme,
      path: path.posix.join(folder.uri.path, name),
    });
    this.texts.set(`${uri}`, text);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  }
}
