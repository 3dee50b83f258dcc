// Shows a crasher as a read-only document, since an input can be long and is there to be copied.
import path from "node:path";
import * as vscode from "vscode";
import type { Crasher } from "./protocol";

const SCHEME = "assay-crasher";
const HEADINGS: Record<Crasher["status"], string> = {
  failing: "still fails",
  fixed: "no longer fails",
  unknown: "could not be replayed",
  malformed: "has a malformed corpus file",
};

/** By their URIs. */
const texts = new Map<string, string>();
const changed = new vscode.EventEmitter<vscode.Uri>();

function textOf(crasher: Crasher): string {
  const { file, line } = crasher;
  const fields = {
    input: crasher.input,
    cause: crasher.cause,
    at: file && line ? `${file}:${line}` : file,
    file: crasher.corpusFile,
  };
  const lines = Object.entries(fields).flatMap(([name, text]) =>
    text ? `${`${name}:`.padEnd(7)}${text.trim().replaceAll("\n", `\n${" ".repeat(7)}`)}\n` : [],
  );
  return `${crasher.path.join(" > ")} ${HEADINGS[crasher.status]}\n\n${lines.join("")}`;
}

export function registerDecodedInputs(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: changed.event,
    provideTextDocumentContent: (uri) =>
      texts.get(`${uri}`) ?? "To decode this input again, run `assay fuzz triage`.\n",
  });
}

export async function showDecoded(folder: vscode.WorkspaceFolder, crasher: Crasher): Promise<void> {
  const place = path.posix.join(folder.uri.path, `${crasher.corpusFile}.txt`);
  const uri = vscode.Uri.from({ scheme: SCHEME, path: place });
  texts.set(`${uri}`, textOf(crasher));
  changed.fire(uri);
  // The target keeps the focus, so that a seed or a breakpoint shows there and not over the input.
  await vscode.window.showTextDocument(uri, {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
  });
}
